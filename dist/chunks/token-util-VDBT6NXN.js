import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as a}from"./chunk-AJG3X6QI.js";import"./chunk-5MZ25IFS.js";export default a();
