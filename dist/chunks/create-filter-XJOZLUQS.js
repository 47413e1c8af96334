import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as o}from"./chunk-LHSEK66S.js";import"./chunk-75J5VY4R.js";import"./chunk-MH2ERLZO.js";import"./chunk-5MZ25IFS.js";export{o as createSecretFilter};
