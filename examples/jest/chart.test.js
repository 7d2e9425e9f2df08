const { chart } = require("./chart");

test("draws a bar for each number", () => {
  expect(chart([30, 80, 55])).toMatchImageSnapshot();
});

test("may be a row or two off", () => {
  expect(chart([10, 100])).toMatchImageSnapshot({ failureThreshold: 32 });
});
