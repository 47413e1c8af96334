import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as o,d as r}from"./chunk-NBQVUYTK.js";import"./chunk-ZEBTJ6PY.js";import"./chunk-FDCLF2LS.js";import"./chunk-PXUJX6VA.js";import"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{r as isOurs,o as showGate};
