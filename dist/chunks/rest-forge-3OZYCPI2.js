import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-GKXKXJWX.js";import"./chunk-FBUBLYTK.js";import"./chunk-VABGHS7J.js";import"./chunk-THFZZIC2.js";import"./chunk-5MZ25IFS.js";export{o as restForge};
