import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-67WO3ASV.js";import"./chunk-GUOMRK7Y.js";import"./chunk-ABRW3SAE.js";import"./chunk-24EUIXKP.js";import"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";export{o as gitWorkspaces};
