import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as o,d as r}from"./chunk-F6ZUAJTQ.js";import"./chunk-MXJFPOOC.js";import"./chunk-FDCLF2LS.js";import"./chunk-PXUJX6VA.js";import"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";export{r as isOurs,o as showGate};
