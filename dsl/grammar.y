// The grammar. After an edit, build the target regenerate_parser.
// parse.c asks parser_accepts before each token, so Lemon never meets an error.

%name parser_
%token_prefix TOKEN_
%token_type {token}
%extra_context {parse_output *out}
%stack_size 0

%include {
#include "dsl/parser.h"

#include <stdlib.h>

#define UNIT (out->unit)
#define NONE ((expr_list){})
#define ADD(list, item) PUSH(UNIT->memory, list, item)
#define BINARY(op, a, b) new_operation(UNIT, op, span_join(a->where, b->where), list_of(UNIT, a, b, nullptr))
#define UNARY(op, sign, a) new_operation(UNIT, op, span_join(sign.where, a->where), list_of(UNIT, a, nullptr, nullptr))
#define STMT(kind, where, ...) new_stmt(UNIT, kind, where, (stmt){__VA_ARGS__})
#define DECL(kind, name, ...) new_decl(UNIT, kind, name, (decl){__VA_ARGS__})
}

%fallback NAME IMPORT CONST PARAM DOMAIN GRID FIELD PLANE INDEX FN TERM KERNEL.

%right QUESTION COLON.
%left OR.
%left AND.
%left EQ NE LT LE GT GE.
%left PLUS MINUS.
%left STAR SLASH.
%right NOT.
%right CARET.

file ::= declarations.
declarations ::= .
declarations ::= declarations declaration(D). { ADD(out->declarations, D); }
declarations ::= declarations SEMICOLON.

%type declaration {decl *}
declaration(D) ::= IMPORT STRING(S) SEMICOLON. { D = DECL(DECL_IMPORT, S, 0); }
declaration(D) ::= CONST NAME(N) annotation(T) ASSIGN expr(V) SEMICOLON.
    { D = DECL(DECL_CONST, N, .written_type = T, .value = V); }
declaration(D) ::= PARAM NAME(N) COLON type(T) initial(V) SEMICOLON.
    { D = DECL(DECL_PARAM, N, .written_type = T, .value = V); }
declaration(D) ::= DOMAIN NAME(N) option(O) OPEN_BRACE members(M) CLOSE_BRACE.
    { D = DECL(DECL_DOMAIN, N, .option = O, .members = M); }
declaration(D) ::= GRID NAME(N) OPEN_PAREN expr(R) CLOSE_PAREN NAME(O) expr(H) periodicity(P) OPEN_BRACE members(M) CLOSE_BRACE.
    { D = DECL(DECL_GRID, N, .option = O, .dimensions = list_of(UNIT, R, H, P), .members = M); }
declaration(D) ::= FN NAME(N) signature(P) ARROW type(T) block(B).
    { D = DECL(DECL_FN, N, .parameters = P, .written_type = T, .body = B); }
declaration(D) ::= TERM NAME(N) signature(P) block(B). { D = DECL(DECL_TERM, N, .parameters = P, .body = B); }
declaration(D) ::= KERNEL NAME(N) signature(P) block(B). { D = DECL(DECL_KERNEL, N, .parameters = P, .body = B); }
declaration(D) ::= member(D).

%type periodicity {expr *}
periodicity(P) ::= . { P = nullptr; }
periodicity(P) ::= name(P).
periodicity(P) ::= call(P).

%type members {decl_list}
members(L) ::= . { L = (decl_list){}; }
members(L) ::= members(L) member(M). { ADD(L, M); }

%type member {decl *}
member(D) ::= FIELD NAME(N) COLON type(T) SEMICOLON. { D = DECL(DECL_FIELD, N, .written_type = T); }
member(D) ::= PLANE NAME(N) COLON type(T) option(O) SEMICOLON.
    { D = DECL(DECL_PLANE, N, .written_type = T, .option = O); }
member(D) ::= INDEX NAME(N) COLON NAME(K) SEMICOLON. { D = DECL(DECL_INDEX, N, .option = K); }

option(O) ::= . { O = (token){}; }
option(O) ::= NAME(O).

%type signature {variable_list}
signature(L) ::= OPEN_PAREN CLOSE_PAREN. { L = (variable_list){}; }
signature(L) ::= OPEN_PAREN parameters(P) last_comma CLOSE_PAREN. { L = P; }

%type parameters {variable_list}
parameters(L) ::= parameter(P). { L = (variable_list){}; ADD(L, P); }
parameters(L) ::= parameters(L) COMMA parameter(P). { ADD(L, P); }

%type parameter {variable *}
parameter(P) ::= NAME(N) COLON type(T). { P = new_variable(UNIT, N, T, true); }

last_comma ::= .
last_comma ::= COMMA.

// A type is kept as the expression that it looks like.
%type type {expr *}
type(T) ::= name(T).
type(T) ::= name(N) OPEN_BRACKET list(L) last_comma CLOSE_BRACKET(C). { T = new_index(UNIT, N, L, C.where); }
type(T) ::= call(T).

%type annotation {expr *}
annotation(T) ::= . { T = nullptr; }
annotation(T) ::= COLON type(U). { T = U; }

%type initial {expr *}
initial(V) ::= . { V = nullptr; }
initial(V) ::= ASSIGN expr(E). { V = E; }

%type block {stmt *}
block(B) ::= OPEN_BRACE statements(L) CLOSE_BRACE(C). { B = STMT(STMT_BLOCK, C.where, .statements = L); }

%type statements {stmt_list}
statements(L) ::= . { L = (stmt_list){}; }
statements(L) ::= statements(L) statement(S). { ADD(L, S); }
statements(L) ::= statements(L) SEMICOLON.

%type statement {stmt *}
statement(S) ::= block(S).
statement(S) ::= branch(S).
statement(S) ::= loop(S).
statement(S) ::= call(G) loop(L). { S = L; S->target = G; }
statement(S) ::= LET NAME(N) annotation(T) ASSIGN expr(V) SEMICOLON.
    { S = STMT(STMT_LET, N.where, .value = V); ADD(S->variables, new_variable(UNIT, N, T, false)); }
statement(S) ::= VAR NAME(N) annotation(T) initial(V) SEMICOLON.
    { S = STMT(STMT_LET, N.where, .value = V); ADD(S->variables, new_variable(UNIT, N, T, true)); }
statement(S) ::= LET OPEN_BRACKET(O) names(L) last_comma CLOSE_BRACKET(C) ASSIGN expr(V) SEMICOLON.
    { S = STMT(STMT_LET, span_join(O.where, C.where), .variables = L, .value = V, .unpacks = true); }
statement(S) ::= place(T) assignment(O) expr(V) SEMICOLON.
    { S = STMT(STMT_ASSIGN, span_join(T->where, V->where), .target = T, .op = O, .value = V); }
statement(S) ::= WHILE(W) expr(C) block(B). { S = STMT(STMT_WHILE, W.where, .value = C, .body = B); }
statement(S) ::= BREAK(W) SEMICOLON. { S = STMT(STMT_BREAK, W.where, 0); }
statement(S) ::= CONTINUE(W) SEMICOLON. { S = STMT(STMT_CONTINUE, W.where, 0); }
statement(S) ::= RETURN(W) SEMICOLON. { S = STMT(STMT_RETURN, W.where, 0); }
statement(S) ::= RETURN(W) expr(V) SEMICOLON. { S = STMT(STMT_RETURN, W.where, .value = V); }
statement(S) ::= call(C) SEMICOLON. { S = STMT(STMT_CALL, C->where, .value = C); }
statement(S) ::= name(W) call(C) SEMICOLON. { S = STMT(STMT_APPEND, W->where, .target = W, .value = C); }

%type branch {stmt *}
branch(S) ::= IF(W) expr(C) block(B) otherwise(O). { S = STMT(STMT_IF, W.where, .value = C, .body = B, .otherwise = O); }

%type otherwise {stmt *}
otherwise(S) ::= . { S = nullptr; }
otherwise(S) ::= ELSE block(B). { S = B; }
otherwise(S) ::= ELSE branch(B). { S = B; }

%type loop {stmt *}
loop(S) ::= FOR(W) NAME(N) IN subscript(R) block(B).
    { S = STMT(STMT_FOR, W.where, .value = R, .body = B); ADD(S->variables, new_variable(UNIT, N, nullptr, false)); }

%type names {variable_list}
names(L) ::= NAME(N). { L = (variable_list){}; ADD(L, new_variable(UNIT, N, nullptr, false)); }
names(L) ::= names(L) COMMA NAME(N). { ADD(L, new_variable(UNIT, N, nullptr, false)); }

%type assignment {operation}
assignment(O) ::= ASSIGN. { O = OP_NONE; }
assignment(O) ::= PLUS_ASSIGN. { O = OP_ADD; }
assignment(O) ::= MINUS_ASSIGN. { O = OP_SUB; }
assignment(O) ::= STAR_ASSIGN. { O = OP_MUL; }
assignment(O) ::= SLASH_ASSIGN. { O = OP_DIV; }

%type place {expr *}
place(E) ::= name(E).
place(E) ::= place(B) OPEN_BRACKET subscripts(L) last_comma CLOSE_BRACKET(C). { E = new_index(UNIT, B, L, C.where); }
place(E) ::= place(B) DOT NAME(N). { E = new_dot(UNIT, B, N); }

%type expr {expr *}
expr(E) ::= operand(E).
expr(E) ::= expr(C) QUESTION expr(A) COLON expr(B).
    { E = new_expr(UNIT, EXPR_CONDITIONAL, span_join(C->where, B->where), list_of(UNIT, C, A, B)); }
expr(E) ::= expr(A) OR expr(B). { E = BINARY(OP_OR, A, B); }
expr(E) ::= expr(A) AND expr(B). { E = BINARY(OP_AND, A, B); }
expr(E) ::= expr(A) EQ expr(B). { E = BINARY(OP_EQ, A, B); }
expr(E) ::= expr(A) NE expr(B). { E = BINARY(OP_NE, A, B); }
expr(E) ::= expr(A) LT expr(B). { E = BINARY(OP_LT, A, B); }
expr(E) ::= expr(A) LE expr(B). { E = BINARY(OP_LE, A, B); }
expr(E) ::= expr(A) GT expr(B). { E = BINARY(OP_GT, A, B); }
expr(E) ::= expr(A) GE expr(B). { E = BINARY(OP_GE, A, B); }
expr(E) ::= expr(A) PLUS expr(B). { E = BINARY(OP_ADD, A, B); }
expr(E) ::= expr(A) MINUS expr(B). { E = BINARY(OP_SUB, A, B); }
expr(E) ::= expr(A) STAR expr(B). { E = BINARY(OP_MUL, A, B); }
expr(E) ::= expr(A) SLASH expr(B). { E = BINARY(OP_DIV, A, B); }
expr(E) ::= expr(A) CARET expr(B). { E = BINARY(OP_POWER, A, B); }
expr(E) ::= NOT(S) expr(A). { E = UNARY(OP_NOT, S, A); }
expr(E) ::= MINUS(S) expr(A). [NOT] { E = UNARY(OP_NEG, S, A); }
expr(E) ::= PLUS expr(A). [NOT] { E = A; }

%type operand {expr *}
operand(E) ::= name(E).
operand(E) ::= call(E).
operand(E) ::= NUMBER(N). { E = new_number(UNIT, N.where, N.scalar, N.value); }
operand(E) ::= OPEN_PAREN(O) expr(A) CLOSE_PAREN(C).
    { E = A; E->parenthesized = true; E->where = span_join(O.where, C.where); }
operand(E) ::= OPEN_BRACKET(O) list(L) last_comma CLOSE_BRACKET(C).
    { E = new_expr(UNIT, EXPR_ARRAY, span_join(O.where, C.where), L); }
operand(E) ::= operand(B) OPEN_BRACKET subscripts(L) last_comma CLOSE_BRACKET(C). { E = new_index(UNIT, B, L, C.where); }
operand(E) ::= operand(B) DOT NAME(N). { E = new_dot(UNIT, B, N); }

%type name {expr *}
name(E) ::= NAME(N). { E = new_named(UNIT, EXPR_NAME, N.name, N.where, NONE); }

%type call {expr *}
call(E) ::= NAME(N) OPEN_PAREN arguments(L) CLOSE_PAREN(C).
    { E = new_named(UNIT, EXPR_CALL, N.name, span_join(N.where, C.where), L); }

%type arguments {expr_list}
arguments(L) ::= . { L = NONE; }
arguments(L) ::= list(L) last_comma.
arguments(L) ::= settings(L) last_comma.

%type list {expr_list}
list(L) ::= expr(E). { L = list_of(UNIT, E, nullptr, nullptr); }
list(L) ::= list(L) COMMA expr(E). { ADD(L, E); }

%type settings {expr_list}
settings(L) ::= setting(E). { L = list_of(UNIT, E, nullptr, nullptr); }
settings(L) ::= settings(L) COMMA setting(E). { ADD(L, E); }

%type setting {expr *}
setting(E) ::= NAME(N) ASSIGN expr(V). { E = new_named(UNIT, EXPR_NAMED, N.name, N.where, list_of(UNIT, V, nullptr, nullptr)); }

%type subscripts {expr_list}
subscripts(L) ::= subscript(E). { L = list_of(UNIT, E, nullptr, nullptr); }
subscripts(L) ::= subscripts(L) COMMA subscript(E). { ADD(L, E); }

%type subscript {expr *}
subscript(E) ::= expr(E).
subscript(E) ::= expr(A) DOTS expr(B).
    { E = new_expr(UNIT, EXPR_RANGE, span_join(A->where, B->where), list_of(UNIT, A, B, nullptr)); }

%code {
bool parser_accepts(const void *parser, int kind)
{
    /* Replays the reductions that the token would cause, without their actions.
     * They only pop the real stack; what they push goes on a small one. */
    const yyStackEntry *below = ((const yyParser *)parser)->yytos;
    YYACTIONTYPE pushed[8];
    int count = 0;
    for (;;) {
        const YYACTIONTYPE action = yy_find_shift_action((YYCODETYPE)kind, count ? pushed[count - 1] : below->stateno);
        if (action < YY_MIN_REDUCE)
            return action != YY_ERROR_ACTION;
        const int rule = action - YY_MIN_REDUCE;
        count += yyRuleInfoNRhs[rule];
        if (count < 0) {
            below += count;
            count = 0;
        }
        pushed[count] = yy_find_reduce_action(count ? pushed[count - 1] : below->stateno, yyRuleInfoLhs[rule]);
        count++;
    }
}

int parser_depth(const void *parser)
{
    return (int)(((const yyParser *)parser)->yytos - ((const yyParser *)parser)->yystack);
}

void parser_pop(void *parser)
{
    yy_pop_parser_stack(parser);
}
}
