import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-SNZS7UBQ.js";import"./chunk-3XLWYUUV.js";import"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";export{o as restForge};
