import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as o,d as r}from"./chunk-254LP2BC.js";import"./chunk-MXJFPOOC.js";import"./chunk-FDCLF2LS.js";import"./chunk-PXUJX6VA.js";import"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";export{r as isOurs,o as showGate};
