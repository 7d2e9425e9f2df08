const { toMatchImageSnapshot } = require("pixcl/jest");

expect.extend({ toMatchImageSnapshot });
