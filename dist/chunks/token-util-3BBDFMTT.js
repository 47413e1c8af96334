import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as a}from"./chunk-ATWPHB6O.js";import"./chunk-ZUFGXFEK.js";export default a();
