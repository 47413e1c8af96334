import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as o,d as r}from"./chunk-RWOFFKWU.js";import"./chunk-T2KJC2U3.js";import"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{o as findConfinement,r as installConfinement};
