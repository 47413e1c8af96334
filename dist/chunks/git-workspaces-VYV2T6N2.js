import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-SR3MXLJ3.js";import"./chunk-U75TU2O3.js";import"./chunk-ABRW3SAE.js";import"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{o as gitWorkspaces};
