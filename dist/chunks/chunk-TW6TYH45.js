import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
var d="forgeline";var E={package:"@anthropic-ai/claude-code",version:"2.1.358",launcher:"cli-wrapper.cjs",providers:{anthropic:"messages"},protocol:"messages",tools:{readFile:["Read"],listFiles:["Glob"],searchFiles:["Grep"],writeFile:["Write"],editFile:["Edit"],bash:["Bash"]},launch({home:e,system:n,prompt:o,model:l,proxy:t,mcp:r,tools:i,timeoutMs:s}){let[p,a]=[`${e}/.claude/system.md`,`${e}/.claude/mcp.json`];return{args:["--print","--no-session-persistence","--model",l.id,"--append-system-prompt-file",p,"--setting-sources","","--disable-slash-commands","--strict-mcp-config","--mcp-config",a,"--permission-mode","dontAsk","--tools",i.join(),"--allowedTools",[...i,`mcp__${d}`].join()],env:{ANTHROPIC_BASE_URL:t.url,ANTHROPIC_API_KEY:t.key,ANTHROPIC_DEFAULT_HAIKU_MODEL:l.id,CLAUDE_CODE_DISABLE_CLAUDE_MDS:"1",CLAUDE_CODE_DISABLE_AUTO_MEMORY:"1",CLAUDE_CODE_DISABLE_ATTACHMENTS:"1",CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS:"1",CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC:"1",DISABLE_AUTOUPDATER:"1",ENABLE_TOOL_SEARCH:"false",MCP_TOOL_TIMEOUT:String(s),CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT:String(s),...l.contextWindow&&{CLAUDE_CODE_AUTO_COMPACT_WINDOW:String(l.contextWindow)}},files:{[p]:n,[a]:JSON.stringify({mcpServers:{[d]:{type:"http",...r}}})},input:o}}};var S=/^[a-z0-9-_]+$/i,T=!!"".isWellFormed;function g(e){let n=typeof e;if(n==="object"){if(Array.isArray(e))return"array";if(typeof e.getUTCDate=="function"&&e instanceof Date)return"date";if(globalThis.Temporal){if(e.until){if(e instanceof Temporal.ZonedDateTime)return"temporal/tz+uc";if(e instanceof Temporal.PlainDateTime||e instanceof Temporal.PlainDate)return"temporal/uc";if(e instanceof Temporal.PlainTime||e instanceof Temporal.Instant)return"temporal";if(e instanceof Temporal.PlainYearMonth)return"temporal/x"}else if(e.toPlainDate&&e instanceof Temporal.PlainMonthDay||e.negated&&e instanceof Temporal.Duration)return"temporal/x"}}return n}function L(e){for(let n=0;n<e.length;n++)if(g(e[n])!=="object")return!1;return e.length!=0}function b(e){return JSON.stringify(e).replaceAll("\x7F","\\u007f")}function P(e){return b(T?e.toWellFormed():e)}function O(e){if(S.test(e))return e;if(T&&!e.isWellFormed())throw new RangeError("key contains illegal lone surrogates");return b(e)}function c(e,n,o,l,t){if(o===0)throw new Error("Could not stringify the object: maximum object depth exceeded");switch(n){case"number":if(isNaN(e))return"nan";if(e===1/0)return"inf";if(e===-1/0)return"-inf";if(Number.isInteger(e)&&(l||!Number.isSafeInteger(e)))return e.toFixed(1);case"bigint":case"boolean":case"temporal":return e.toString();case"string":return P(e);case"date":if(isNaN(e.getTime()))throw new TypeError("cannot serialize invalid date");return e.toISOString();case"object":return N(e,o,l,t);case"array":return R(e,o,l,t);case"temporal/tz+uc":if(t){let r=e.timeZoneId,i=r.charCodeAt(0);if(i!==43&&i!==45&&(i!==85&&i!==71&&i!==90&&i!==69||r!=="UTC"&&r!=="UCT"&&r!=="Universal"&&r!=="Zulu"&&!r.startsWith("GMT")&&r!=="Greenwich"&&!r.startsWith("Etc/")))throw new TypeError("Temporal objects with an IANA timezone are not allowed in Temporal strict mode")}case"temporal/uc":if(t&&e.calendarId!=="iso8601")throw new TypeError("Temporal objects with a non-default calendar are not allowed in Temporal strict mode");return e.toString({calendarName:"never",timeZoneName:"never"});case"temporal/x":throw new TypeError("Unsupported "+e[Symbol.toStringTag])}}function N(e,n,o,l){let t=Object.keys(e);if(t.length===0)return"{}";let r="{ ";for(let i=0;i<t.length;i++){let s=t[i];i&&(r+=", "),r+=O(s)+" = "+c(e[s],g(e[s]),n-1,o,l)}return r+" }"}function R(e,n,o,l){if(e.length===0)return"[]";let t="[ ";for(let r=0;r<e.length;r++){if(r&&(t+=", "),e[r]===null||e[r]===void 0)throw new TypeError("arrays cannot contain null or undefined values");t+=c(e[r],g(e[r]),n-1,o,l)}return t+" ]"}function M(e,n,o,l,t){if(o===0)throw new Error("Could not stringify the object: maximum object depth exceeded");let r="";for(let i=0;i<e.length;i++)r+=`${r&&`
`}[[${n}]]
`,r+=_(0,e[i],n,o,l,t);return r}function _(e,n,o,l,t,r){if(l===0)throw new Error("Could not stringify the object: maximum object depth exceeded");let i="",s="",p=Object.keys(n);for(let a=0;a<p.length;a++){let f=p[a];if(n[f]!==null&&n[f]!==void 0){let u=g(n[f]);if(u==="symbol"||u==="function")throw new TypeError(`cannot serialize values of type '${u}'`);let h=O(f);if(u==="array"&&L(n[f]))s+=(s&&`
`)+M(n[f],o?`${o}.${h}`:h,l-1,t,r);else if(u==="object"){let C=o?`${o}.${h}`:h;s+=(s&&`
`)+_(C,n[f],C,l-1,t,r)}else i+=h,i+=" = ",i+=c(n[f],u,l,t,r),i+=`
`}}return e&&(i||!s)&&(i=i?`[${e}]
${i}`:`[${e}]`),i&&s?`${i}
${s}`:i||s}function A(e,{maxDepth:n=1e3,numbersAsFloat:o=!1,strictTemporal:l=!1}={}){if(g(e)!=="object")throw new TypeError("stringify can only be called with an object");let t=_(0,e,"",n,o,l);return t[t.length-1]!==`
`?t+`
`:t}var $=["apps","plugins","hooks","skill_mcp_dependency_install","tool_suggest","goals","multi_agent","browser_use","computer_use","image_generation","enable_request_compression","unbounded_connection_retries"],y={package:"@openai/codex",version:"0.177.4",launcher:"bin/codex.js",providers:{openai:"responses"},protocol:"responses",tools:{bash:["shell"]},launch({dir:e,home:n,system:o,prompt:l,model:t,proxy:r,mcp:i,tools:s,timeoutMs:p}){let a=s.includes("shell"),f={model:t.id,model_provider:"forgeline",model_context_window:t.contextWindow,developer_instructions:o,approval_policy:"never",sandbox_mode:a?"danger-full-access":"read-only",allow_login_shell:!1,web_search:"disabled",project_doc_max_bytes:0,check_for_update_on_startup:!1,projects:{[e]:{trust_level:"untrusted"}},skills:{include_instructions:!1,bundled:{enabled:!1}},agents:{enabled:!1},analytics:{enabled:!1},features:{...Object.fromEntries($.map(u=>[u,!1])),shell_tool:a,view_image:a},model_providers:{forgeline:{name:"Forgeline",base_url:`${r.url}/v1`,env_key:"FORGELINE_PROXY_KEY"}},mcp_servers:{[d]:{url:i.url,http_headers:i.headers,required:!0,omit_tools_from:["deferred"],default_tools_approval_mode:"approve",tool_timeout_sec:Math.ceil(p/1e3)}}};return{args:["exec","--strict-config","--ephemeral","--skip-git-repo-check","--ignore-rules","-"],env:{FORGELINE_PROXY_KEY:r.key,TMPDIR:`${n}/tmp`},files:{[`${n}/.codex/config.toml`]:A(f),[`${n}/tmp/.keep`]:""},input:l}}};var w={package:"@github/copilot",version:"1.0.102",launcher:"npm-loader.js",providers:{anthropic:"messages",openai:"responses",openrouter:"chat"},protocol:"chat",tools:{readFile:["view"],listFiles:["glob"],searchFiles:["grep","rg"],writeFile:["create","apply_patch"],editFile:["edit","apply_patch"],bash:["bash","read_bash","stop_bash","list_bash"]},launch({home:e,system:n,prompt:o,model:l,proxy:t,mcp:r,tools:i,timeoutMs:s}){let p={type:"http",...r,tools:["*"],timeout:s};return{args:["--silent","--no-ask-user","--no-auto-update","--no-custom-instructions","--disable-builtin-mcps","--allow-all-tools","--allow-all-paths","--allow-all-urls","--available-tools",...i,d],env:{COPILOT_OFFLINE:"true",COPILOT_MODEL:l.id,COPILOT_PROVIDER_API_KEY:t.key,...l.protocol==="messages"?{COPILOT_PROVIDER_TYPE:"anthropic",COPILOT_PROVIDER_BASE_URL:t.url}:{COPILOT_PROVIDER_BASE_URL:`${t.url}/v1`},...l.protocol==="responses"&&{COPILOT_PROVIDER_WIRE_API:"responses"},...l.contextWindow&&{COPILOT_PROVIDER_MAX_PROMPT_TOKENS:String(Math.floor(l.contextWindow*.75))},XDG_CACHE_HOME:`${e}/.cache`},files:{[`${e}/.copilot/mcp-config.json`]:JSON.stringify({mcpServers:{[d]:p}}),[`${e}/.copilot/settings.json`]:JSON.stringify({disableAllHooks:!0,memory:!1})},input:`<instructions>
${n}
</instructions>

${o}`}}};var we={"claude-code":E,codex:y,copilot:w};export{d as a,we as b};
/*! Bundled license information:

smol-toml/dist/error.js:
smol-toml/dist/primitive.js:
smol-toml/dist/date.js:
smol-toml/dist/extract.js:
smol-toml/dist/util.js:
smol-toml/dist/struct.js:
smol-toml/dist/parse.js:
smol-toml/dist/stringify.js:
smol-toml/dist/index.js:
  (*!
   * Copyright (c) Squirrel Chat et al., All rights reserved.
   * SPDX-License-Identifier: BSD-3-Clause
   *
   * Redistribution and use in source and binary forms, with or without
   * modification, are permitted provided that the following conditions are met:
   *
   * 1. Redistributions of source code must retain the above copyright notice, this
   *    list of conditions and the following disclaimer.
   * 2. Redistributions in binary form must reproduce the above copyright notice,
   *    this list of conditions and the following disclaimer in the
   *    documentation and/or other materials provided with the distribution.
   * 3. Neither the name of the copyright holder nor the names of its contributors
   *    may be used to endorse or promote products derived from this software without
   *    specific prior written permission.
   *
   * THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND
   * ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED
   * WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
   * DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT HOLDER OR CONTRIBUTORS BE LIABLE
   * FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL
   * DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR
   * SERVICES; LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER
   * CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY,
   * OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE
   * OF THIS SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.
   *)
*/
