import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o,b as r}from"./chunk-76OMDWG5.js";import"./chunk-ZTQSRLW5.js";import"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{o as decode,r as splitDocument};
