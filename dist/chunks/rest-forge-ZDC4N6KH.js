import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-XW6BEIFY.js";import"./chunk-LMHVNGLO.js";import"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";export{o as restForge};
