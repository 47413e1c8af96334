import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{s as o}from"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";export{o as status};
