import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{s as o}from"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";export{o as status};
