import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
process.env.STATE_working&&!process.env.STATE_finished&&await(await import("./chunks/clean-up-UA7DKERY.js")).cleanUp();
