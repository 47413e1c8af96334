import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-4QPPXJ7S.js";import"./chunk-O7KOHID5.js";import"./chunk-ABRW3SAE.js";import"./chunk-24EUIXKP.js";import"./chunk-VABGHS7J.js";import"./chunk-THFZZIC2.js";import"./chunk-5MZ25IFS.js";export{o as gitWorkspaces};
