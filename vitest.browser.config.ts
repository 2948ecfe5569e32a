import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/browser/*.browser.ts'],
    setupFiles: ['test/support/setup.ts'],
    // A browser that draws in software takes every core.
    fileParallelism: false,
    // Only there to end a hang. Every step waits for a state, and none for a time.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
