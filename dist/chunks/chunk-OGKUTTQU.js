import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as n}from"./chunk-C2GA265Y.js";async function c(o,t){let e=o.shared?n(o.originUrl,t):void 0,r=t.GH_TOKEN||t.GITHUB_TOKEN,i;return e&&r&&(i=(await import("./rest-forge-6JKIMXVY.js")).restForge({...e,token:r})),{onGitHub:e!==void 0,forge:i}}export{c as a};
