import { defineConfig } from "@playwright/test";

export default defineConfig({
  reporter: [["list"], ["html", { open: "never" }]],
  use: {
    viewport: { width: 640, height: 400 },
    // Debian's browser. Without this line, Playwright uses the one that it downloads.
    launchOptions: { executablePath: "/usr/bin/chromium" },
  },
});
