" Vim syntax for Aether models. Where two matches start at one place, the later one wins.
if exists("b:current_syntax")
  finish
endif

syntax keyword aetherKeyword if else for in while break continue return
syntax keyword aetherDeclare let var
syntax keyword aetherConstant true false PI INF NAN
syntax keyword aetherType real band bool f32 f64 i32 i64 u32 u64 vec2 vec3 vec4 vec6 mat3 mat6
syntax match aetherBuiltin "\v<(exp|exp2|exp10|expm1|log|log2|log10|log1p|pow|sqrt|rsqrt|rsqrt_cube|cbrt)\ze\s*\("
syntax match aetherBuiltin "\v<(hypot|sin|cos|sincos|tan|asin|acos|atan|atan2|sinh|cosh|tanh|asinh|acosh)\ze\s*\("
syntax match aetherBuiltin "\v<(atanh|erf|erfc|floor|ceil|trunc|round|rint|abs|copysign|fmin|fmax|min)\ze\s*\("
syntax match aetherBuiltin "\v<(max|fdim|sign|clip|fmod|remainder|fma|isnan|isinf|isfinite|dot|cross)\ze\s*\("
syntax match aetherBuiltin "\v<(norm|norm2|unit|sum|outer|matmul|transpose|trace|det|inverse|any|all|div)\ze\s*\("
syntax match aetherBuiltin "\v<(mod|bit_and|bit_or|bit_xor|bit_not|shl|shr|count|shape|ghosts)\ze\s*\("
syntax match aetherBuiltin "\v<(random_uniform|random_normal|grad|jacobian|accumulate|clear|remove|swap)\ze\s*\("
syntax match aetherBuiltin "\v<(assert)\ze\s*\("

syntax match aetherOperator "\v\.\.|-\>|\&\&|\|\||[-+*/=!<>]\=?|[?^]"
syntax match aetherNumber "\v(<\d[0-9_]*(\.\.@!(\d[0-9_]*)?)?|\.\d[0-9_]*)([eE][+-]?\d[0-9_]*)?"
syntax match aetherNumber "\v<0[xX][0-9a-fA-F_]*((\.[0-9a-fA-F_]*)?[pP][+-]?\d[0-9_]*)?"
syntax match aetherString '"[^"]*"'
syntax match aetherComment "//.*" contains=@Spell
syntax region aetherComment start="/\*" end="\*/" contains=@Spell
syntax cluster aetherExpression contains=aetherConstant,aetherType,aetherBuiltin,aetherOperator,aetherNumber,aetherComment

" These words are keywords only in their place, and names anywhere else.
syntax match aetherKeyword '\v<import\ze\s*"|<append\ze\s+(in>)@!\h|<group\ze\s*\(.*\)\s*(for>|$)'
syntax match aetherDeclare "\v<(const|param|field|index)\ze\s+(in>)@!\h"
syntax match aetherDeclare "\v<(fn|term|kernel)\ze\s+(in>)@!\h" nextgroup=aetherFunction skipwhite
syntax match aetherFunction "\h\w*" contained
syntax region aetherPlane matchgroup=aetherDeclare start="\v<plane\ze\s+(in>)@!\h" matchgroup=NONE end=";"
      \ contains=aetherPolicy,@aetherExpression
syntax match aetherPolicy "\v<(compensated|reproducible|atomic|serialized|min_abs|min|max|any)>(\s*[(:])@!" contained
syntax region aetherDomain matchgroup=aetherDeclare start="\v<(domain|grid)\ze\s+(in>)@!\h" matchgroup=NONE end="{"
      \ contains=aetherLayout,@aetherExpression
syntax keyword aetherLayout unordered halo periodic contained
syntax sync fromstart

highlight default link aetherKeyword Statement
highlight default link aetherDeclare Keyword
highlight default link aetherPolicy StorageClass
highlight default link aetherLayout StorageClass
highlight default link aetherConstant Constant
highlight default link aetherType Type
highlight default link aetherBuiltin Identifier
highlight default link aetherFunction Function
highlight default link aetherOperator Operator
highlight default link aetherNumber Number
highlight default link aetherString String
highlight default link aetherComment Comment

let b:current_syntax = "aether"
