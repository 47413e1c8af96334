import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as o}from"./chunk-UGAART32.js";import"./chunk-VABGHS7J.js";import"./chunk-THFZZIC2.js";import"./chunk-5MZ25IFS.js";export{o as createSecretFilter};
