import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-SPN2BZUB.js";import"./chunk-QOXGLMVA.js";import"./chunk-ABRW3SAE.js";import"./chunk-24EUIXKP.js";import"./chunk-75J5VY4R.js";import"./chunk-MH2ERLZO.js";import"./chunk-5MZ25IFS.js";export{o as gitWorkspaces};
