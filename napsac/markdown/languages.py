"""Fence labels and Notion's fixed list of code languages."""

PLAIN = "plain text"
_LANGUAGES = (
    "abap,abc,agda,arduino,ascii art,assembly,bash,basic,bnf,c,c#,c++,clojure,coffeescript,coq,"
    "css,dart,dhall,diff,docker,ebnf,elixir,elm,erlang,f#,flow,fortran,gherkin,glsl,go,graphql,"
    "groovy,haskell,hcl,html,idris,java,javascript,json,julia,kotlin,latex,less,lisp,livescript,"
    "llvm ir,lua,makefile,markdown,markup,matlab,mathematica,mermaid,nix,notion formula,"
    "objective-c,ocaml,pascal,perl,php,plain text,powershell,prolog,protobuf,purescript,python,"
    "r,racket,reason,ruby,rust,sass,scala,scheme,scss,shell,smalltalk,solidity,sql,swift,toml,"
    "typescript,vb.net,verilog,vhdl,visual basic,webassembly,xml,yaml,java/c/c++/c#"
)
_ALIASES = {
    "assembly": "asm",
    "c#": "cs csharp",
    "c++": "cpp cc cxx hpp",
    "docker": "dockerfile",
    "elixir": "ex exs",
    "f#": "fsharp",
    "go": "golang",
    "graphql": "gql",
    "haskell": "hs",
    "hcl": "tf terraform",
    "html": "htm vue svelte",
    "javascript": "js jsx mjs cjs node",
    "json": "jsonc json5 jsonl",
    "kotlin": "kt kts",
    "latex": "tex math",
    "makefile": "make",
    "markdown": "md mdx",
    "objective-c": "objc",
    "powershell": "ps1 pwsh",
    "protobuf": "proto",
    "python": "py py3 python3 pycon",
    "ruby": "rb",
    "rust": "rs",
    "shell": "sh zsh fish console",
    "sql": "mysql postgres postgresql psql sqlite",
    "typescript": "ts tsx",
    "xml": "svg",
    "yaml": "yml",
}


def label_for(language: str) -> str:
    return "" if language == PLAIN else language.replace(" ", "-")


_BY_LABEL = {label_for(language): language for language in _LANGUAGES.split(",")} | {
    alias: language for language, aliases in _ALIASES.items() for alias in aliases.split()
}


def language_for(info: str) -> str:
    return _BY_LABEL.get(info.partition(" ")[0].lower(), PLAIN)
