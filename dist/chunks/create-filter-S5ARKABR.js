import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as o}from"./chunk-ZRYYK2AO.js";import"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{o as createSecretFilter};
