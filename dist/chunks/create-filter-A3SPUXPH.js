import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as o}from"./chunk-IYNGUZLC.js";import"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";export{o as createSecretFilter};
