import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as o}from"./chunk-2DC4ZUO3.js";import"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";export{o as createSecretFilter};
