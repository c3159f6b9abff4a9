/* The intermediate form: typed scalar SSA in one list, with structured regions.
 *
 * It describes one sample, but is fit to run many in lockstep. Lowering has
 * turned per-sample control flow into selects and masks: every pure instruction
 * is safe in any lane, and every effect carries its mask. What remains is
 *
 *     GUARD ... END_GUARD  MERGE...
 *         skips work that no lane needs;
 *     CARRY...  LOOP ... EXIT_UNLESS ... END_LOOP  EXIT_VALUE...
 *         repeats while any lane needs it;
 *     SUBROUTINE ... END_SUBROUTINE
 *         a function kept out of line. These come first, and exchange values
 *         with their callers through local arrays;
 *     PHASE ... END_PHASE
 *         the parts before, of and after a loop whose lanes are refilled. They
 *         exchange values through parked arrays;
 *     STAGE ... END_STAGE
 *         in a quick form, a loop over a block of vectors. Later ones read its KEEPs.
 *
 * In a kernel with groups, all lanes hold one sample, and differ only inside a
 * group's loop. ACTIVE is then the one lane that has the sample's effects.
 */
#ifndef GEN_IR_IR_H
#define GEN_IR_IR_H

#include "dsl/ast.h"

/* An instruction's position; 0 is none. */
typedef int value;

typedef enum {
    IR_PURE,    /* a function of its operands and of memory that does not change */
    IR_ORDERED, /* stays in place, but can be dropped if unused */
    IR_EFFECT,
    IR_MARKER, /* delimits a region */
} ir_class;

/* X(ID, class, cost). The comment gives the subject, then the operands. Positions
 * within a vector are always in range; only a GATHER has an index that may not be. */
/* clang-format off */
#define IR_INSTRUCTIONS(X) \
    X(CONSTANT,       PURE,    0) \
    X(PARAM,          PURE,    4) /* param; component */ \
    X(TABLE,          PURE,    4) /* table; position */ \
    X(COUNT,          PURE,    0) /* domain */ \
    X(GRID,           PURE,    0) /* domain. `constant` is 3 * grid_part + axis */ \
    X(SAMPLE,         PURE,    1) /* where the own sample is stored */ \
    X(COORDINATE,     PURE,    1) /* axis */ \
    X(ACTIVE,         PURE,    0) /* the lanes that hold a sample */ \
    X(SELECT,         PURE,    1) /* 0 or FOR_SAMPLES_ONLY; condition, yes, no */ \
    X(CAST,           PURE,    2) /* 0 or KNOWN_TO_FIT; number */ \
    X(PACK,           PURE,   20) /* ; value. As a member stores it */ \
    X(UNPACK,         PURE,   12) /* ; what is stored */ \
    X(SINE_COSINE,    PURE,   38) /* ; angle. A pair, only on lanes */ \
    X(GATHER_SLOT,    PURE,   12) /* member; , index, in range. All components, only on lanes */ \
    X(PART,           PURE,    0) /* position; one of the two above */ \
    X(IN_RANGE,       PURE,    1) /* ; index, limit */ \
    X(WRAP,           PURE,    6) /* ; coordinate, period */ \
    X(PLACES,         PURE,    4) /* ; index, whether any element exists. For gathers, with its lanes apart */ \
    X(LOAD,           PURE,    1) /* member; component. The own sample, as the launch found it */ \
    X(GATHER,         PURE,    8) /* member; component, index, in range. `constant` is its reach */ \
    X(BUCKET_START,   PURE,    8) /* index; key. `constant` is 1 for the bucket's end */ \
    X(BUCKET_ENTRY,   PURE,    8) /* index; position, in range */ \
    X(IS_COHERENT,    ORDERED, 8) /* ; key, mask. Whether the lanes have few different keys */ \
    X(IN_FIRST_OF,    ORDERED, 4) /* ; i64, mask. What the mask's first lane has */ \
    X(RELOAD,         ORDERED, 1) /* as LOAD, but sees earlier stores */ \
    X(STORE,          EFFECT,  1) /* member; component, value, mask */ \
    X(TOTAL,          ORDERED, 99) /* as GATHER, of wide cells; NaN if out of headroom */ \
    X(HAS_HEADROOM,   ORDERED, 99) /* likewise */ \
    X(ADD_TO_OWN,     EFFECT, 99) /* as STORE, into wide cells */ \
    X(CLEAR_OWN,      EFFECT, 20) /* likewise, with no value */ \
    X(SCATTER,        EFFECT, 12) /* member; slot, term, mask. `constant` is the component */ \
    X(SCATTER_CELL,   EFFECT, 12) /* member; slot * width + component, term, mask */ \
    X(REQUEST,        EFFECT,  1) /* request; , , mask */ \
    X(REMOVE,         EFFECT,  2) /* ; , , mask */ \
    X(APPEND,         EFFECT,  4) /* domain; , , mask. Its FILLs follow */ \
    X(FILL,           EFFECT,  4) /* member; component, value, mask */ \
    X(LOCAL_LOAD,     ORDERED, 2) /* array; position */ \
    X(LOCAL_STORE,    EFFECT,  2) /* array; position, value, mask */ \
    X(LOCAL_CLEAR,    EFFECT,  8) /* array */ \
    X(LOCAL_FORGET,   ORDERED, 0) /* array. All of it is about to be overwritten; only derivatives care */ \
    X(FAULT,          EFFECT,  2) /* site; , offending value, mask */ \
    X(EXPECT,         PURE,    3) /* ; condition. True, since a quick form gives up unless all lanes have it */ \
    X(INTERIOR,       EFFECT,  0) /* ; the first sample that a quick form may take, and the end */ \
    X(KEEP,           ORDERED, 1) /* ; value. For later stages */ \
    X(UNDERFLOW,      EFFECT,  1) /* ; , , mask */ \
    X(CHECKPOINT,     ORDERED, 0) /* site; , , mask. For the range of the derivatives of the bands before it */ \
    X(CALL,           EFFECT, 99) /* function */ \
    X(SEED,           ORDERED, 0) /* ; value. A copy to differentiate by */ \
    X(DETACH,         ORDERED, 0) /* ; value. A copy that derivatives do not pass through */ \
    X(DERIVATIVE,     ORDERED, 0) /* which grad or jacobian; value, seed */ \
    X(GROUP_STEP,     PURE,    0) /* group size. How many of its lanes the target runs at once */ \
    X(RANK,           PURE,    0) /* of the first lane, among those that run at once */ \
    X(LANE,           PURE,    0) /* 0, 1, ... */ \
    X(FROM_LANE,      ORDERED, 8) /* ; value, the rank to take it from */ \
    X(FROM_FIRST,     ORDERED, 4) /* ; value. The same in every lane */ \
    X(IN_ANY_LANE,    ORDERED, 4) /* ; bool. Likewise */ \
    X(NEXT_ROUND,     EFFECT,  1) /* ; the first lane's place in its group */ \
    X(AWAIT_GROUP,    EFFECT,  4) \
    X(GUARD,          MARKER,  2) /* ; condition, enclosing mask */ \
    X(END_GUARD,      MARKER,  0) \
    X(MERGE,          ORDERED, 0) /* ; if skipped (or none), if entered */ \
    X(CARRY,          ORDERED, 0) /* a counter's trips; at first, after an iteration. `constant` names the loop */ \
    X(LOOP,           MARKER,  0) /* trip count, if known. `constant` names it */ \
    X(EXIT_UNLESS,    MARKER,  2) /* ; condition, enclosing mask */ \
    X(END_LOOP,       MARKER,  0) \
    X(EXIT_VALUE,     ORDERED, 0) /* ; a value from before EXIT_UNLESS */ \
    X(SUBROUTINE,     MARKER,  0) /* function */ \
    X(END_SUBROUTINE, MARKER,  0) \
    X(PHASE,          MARKER,  0) /* phase */ \
    X(END_PHASE,      MARKER,  0) \
    X(STAGE,          MARKER,  0) /* whether it is the last */ \
    X(END_STAGE,      MARKER,  0)
/* clang-format on */

/* Marks a select whose result does not matter in the lanes past the last sample. */
enum { FOR_SAMPLES_ONLY = 1 };

/* The subject of the AND that takes a FAULT's lanes out of those still alive is 1 + its site. */

/* As the `constant` of a STORE whose mask leaves out only samples that have faulted. */
enum { UNLESS_STOPPED = 1 };

/* Marks a narrowing cast that loses nothing in any lane that matters. */
enum { KNOWN_TO_FIT = 1 };

/* As the members of aeth_grid. */
typedef enum { GRID_SHAPE, GRID_STRIDE, GRID_LOW, GRID_SPAN, GRID_ZERO } grid_part;

/* A read's reach is 0 if it may be anywhere. Otherwise it holds aeth_use's neighbours, and above them its
 * depth. */
enum { OWN_CELL = 1 << 13, ALL_NEIGHBOURS = (1 << 27) - 1, DEPTH_SHIFT = 27 };

typedef enum { PHASE_HEAD, PHASE_LOOP, PHASE_TAIL } phase;

/* These continue the numbering of dsl/operations.h. */
#define IR_ID(id, ...) IR_##id,
enum { IR_FIRST = OP_COUNT, IR_INSTRUCTIONS(IR_ID) };

typedef struct {
    int op;
    scalar type;
    value args[3];
    int subject;
    number constant;
    bool is_invariant; /* the same for the whole launch, and computable on the host */
    bool is_varying;   /* differs between lanes; set by find_varying */
    int line;
    const source_file *file;
    const char *name; /* the author's, if any */
} ir_inst;

typedef struct {
    const char *name;
    scalar type;
    int length;
    const number *values; /* of a table */
    int group;            /* if nonzero, there are `length` elements for each round of a group this large */
    bool is_parked;       /* lasts from one phase to the next */
} ir_array;

typedef enum {
    FAULT_SAMPLE_INDEX,
    FAULT_ARRAY_INDEX,
    FAULT_DIVISION,
    FAULT_ASSERT,
    FAULT_NEGATIVE_POWER,
    FAULT_HEADROOM,
    FAULT_CELL_INDEX,
    FAULT_GHOST_ORDER,
    FAULT_OVERFLOW,
} fault_kind;

typedef struct {
    fault_kind kind;
    span where;
    int subject;
    bool is_unsigned;
    int axis;
} ir_site;

/* As aeth_sink_kind. */
typedef enum {
    SINK_PLANE,
    SINK_ROWS,
    SINK_TAGGED_ROWS,
    SINK_UNORDERED_ROWS,
    SINK_REMOVAL,
    SINK_CLEAR,
    SINK_EMPTY,
    SINK_SWAP
} sink_kind;

typedef struct {
    sink_kind kind;
    int target, other;
    bool if_asked;
    int request; /* 1 + its place among the kernel's requests, if it is one */
} sink;

typedef LIST(ir_inst) ir_code;
typedef LIST(ir_array) ir_arrays;

typedef struct ir_kernel {
    const program *unit;
    const decl *source;
    ir_code code;
    ir_arrays locals, tables;
    LIST(ir_site) sites;
    LIST(sink) requests;
    LIST(span) derivatives;
    int refilled_loop; /* its name, or 0 */
    int patience;      /* of that loop: the idle lanes to put up with, in sixteenths of a trip of all lanes */
    struct ir_kernel *quick; /* a second form for CPUs, if any: see passes/quick.c */
    bool is_scalar;          /* such a form that takes one sample at a time */
} ir_kernel;

int64_t local_bytes(const ir_kernel *kernel); /* per sample */

/* Whether an index rises by one from each lane to the next. Expects find_varying to have run. */
bool is_consecutive(const ir_inst *code, value index);

/* The operand of such a sum that does so. */
int consecutive_operand(const ir_inst *code, const ir_inst *sum);

bool is_run(const ir_inst *code, const ir_inst *inst); /* a GATHER of adjacent elements */

/* Whether the index is the own sample plus *distance, which is invariant, or 0 for none. */
bool is_beside(const ir_inst *code, value index, value *distance);

bool counts_by_one(const ir_inst *code, value v); /* a loop's counter */
bool is_always_true(const ir_inst *condition);
bool uses_divider(const ir_inst *inst);
bool touches_local(int op);
ir_class class_of(int op);
int cost_of(const ir_inst *inst);
int compiled_size(const ir_code *code); /* of the body, in simple instructions */
int cost_between(const ir_code *code, value first, value end);
scalar held_as(scalar of); /* in a local array */
bool opens_region(int op);
bool closes_region(int op);

/* The constant that the operation gives on constants, bit for bit as generated code would. */
number fold_operation(operation op, scalar of, const number args[3]);
number fold_pack(number n);
number with_limbs(number n); /* a band, whether written or computed */
number fold_cast(scalar to, scalar from, number arg);

#endif
