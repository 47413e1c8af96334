import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-3PEBJXXY.js";import"./chunk-G3JMJ4IM.js";import"./chunk-ABRW3SAE.js";import"./chunk-24EUIXKP.js";import"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";export{o as gitWorkspaces};
