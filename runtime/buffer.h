/* One array, its host and device copies, and which of them are current.
 *
 * Every use is bracketed: acquire makes a copy current and waits for whatever
 * is in its way; release records what the use did. A copy is allocated when
 * first needed. While neither is current, the contents are in the caller's
 * bound memory, or else all cleared.
 *
 * A buffer is *exposed* when it can change without our knowledge: it is bound,
 * or a CUDA graph may be replayed on it. Handing it back after each use makes
 * the exposed memory current and distrusts every other copy.
 */
#ifndef AETH_BUFFER_H
#define AETH_BUFFER_H

#include "cells.h"
#include "region.h"

enum { READ_WRITE = AETH_USE_READ | AETH_USE_WRITE };

typedef struct {
    const char *name;
    aeth_policy policy;
    aeth_scalar total_scalar, scalar; /* of a view, and as stored */
    int components;                   /* as stored */
    uint64_t identity;                /* what a cleared word holds */
    int first_component;              /* among all of its instance's, which staggers addresses */
    int64_t cost;                     /* of its costliest kernel, which decides who touches it first */
    const aeth_cuda_services *services;
    aeth_isa isa;
    bool kernels_write;
    bool unified; /* both copies are one managed block */
} aeth_buffer_spec;

typedef struct {
    aeth_array array; /* no data until allocated */
    aeth_block block; /* empty where the memory is not this copy's to free */
    bool current;
    bool behind_transfer; /* this side has not waited for the latest transfer */
} aeth_copy;

typedef struct aeth_buffer {
    aeth_copy copies[2]; /* by space */
    int readers;         /* open views */
    bool has_writer;
    bool bound;
    bool staged;  /* bound to memory that cannot itself serve as a copy */
    bool changed; /* since it was handed back */
    int graphs;   /* instances whose graphs may use it */
    int owners;   /* instances */
    aeth_context *context;
    aeth_buffer_spec spec;
    int64_t count, capacity;
    uint64_t version;         /* rises with every write */
    uint64_t replica_version; /* at which other ranks' blocks were fetched */
    uint64_t ghost_version;   /* at which ghosts were filled, to these depths by direction */
    int ghost_depths[AETH_DIRECTIONS];
    uint64_t walls; /* buffers with the same number have the same walls; 0: cleared ones */
    aeth_memory binding;
    aeth_grid storage; /* of a bound buffer, in which the binding is just the box `bound_part` */
    aeth_box bound_part;
    aeth_event *transferred; /* the end of the latest transfer */
    aeth_space transferred_to;
    aeth_event *last_use;       /* on the kernels' stream; borrowed */
    struct aeth_buffer *totals; /* what views show of a band, or a plane with several words to a cell */
    struct aeth_buffer *next_bound;
    struct {
        aeth_block block; /* kept from launch to launch */
        uint64_t version;
        bool is_filled; /* with that version */
        double savings; /* that a copy of that version would have made so far */
    } packed;
} aeth_buffer;

aeth_status aeth_buffer_create(aeth_context *context, const aeth_buffer_spec *spec, int64_t count,
                               int64_t capacity, aeth_buffer **buffer);

/* Gives up one ownership. The last frees it, without handing it back. */
void aeth_buffer_drop(aeth_buffer *buffer);

/* Gives a new buffer the contents of another with the same count. */
aeth_status aeth_buffer_copy(aeth_buffer *to, aeth_buffer *from);

/* Clears the samples from its count up to `count`, within its capacity. */
aeth_status aeth_buffer_clear_up_to(aeth_buffer *buffer, int64_t count);

aeth_status aeth_buffer_allocate(aeth_buffer *buffer, aeth_space space);
aeth_memory aeth_buffer_memory(const aeth_buffer *buffer, aeth_space space);

/* Starts to make a copy current, without waiting. */
aeth_status aeth_buffer_fetch(aeth_buffer *buffer, aeth_space space);

/* Waits until the latest transfer allows `use`, a set of AETH_USE flags. */
aeth_status aeth_buffer_await(aeth_buffer *buffer, aeth_space space, int use);

/* What acquiring and releasing do for a buffer that is not plain. */
aeth_status aeth_buffer_make_current(aeth_buffer *buffer, aeth_space space, int use);
aeth_status aeth_buffer_record_use(aeth_buffer *buffer, aeth_space space, int use, aeth_event **mark);

aeth_status aeth_buffer_hand_back(aeth_buffer *buffer);
aeth_status aeth_buffer_clear(aeth_buffer *buffer, aeth_space space);

/* Needs the buffer acquired. */
aeth_status aeth_buffer_clear_part(const aeth_buffer *buffer, aeth_memory part);

/* As many as its kernels would use for that many samples. */
int aeth_buffer_threads(const aeth_buffer *buffer, int64_t count);

static inline bool aeth_buffer_is_blank(const aeth_buffer *buffer)
{
    return !buffer->copies[AETH_HOST].current && !buffer->copies[AETH_DEVICE].current;
}

static inline bool aeth_buffer_is_in_place(const aeth_buffer *buffer)
{
    return buffer->copies[AETH_HOST].current && !buffer->staged;
}

/* Then acquiring does nothing, and releasing only counts a write. */
static inline bool aeth_buffer_is_plain(const aeth_buffer *buffer)
{
    return !buffer->context->gpu && aeth_buffer_is_in_place(buffer);
}

/* Without AETH_USE_READ nothing is copied in, and the user must write everything. */
static inline aeth_status aeth_buffer_acquire(aeth_buffer *buffer, aeth_space space, int use)
{
    return aeth_buffer_is_plain(buffer) ? AETH_OK : aeth_buffer_make_current(buffer, space, use);
}

/* Ends a use; after a failure, with no flags. On the device, *mark lets the
 * buffers of one launch share an event: it starts as NULL, or `mark` is NULL. */
static inline aeth_status aeth_buffer_release(aeth_buffer *buffer, aeth_space space, int use,
                                              aeth_event **mark)
{
    buffer->version += (use & AETH_USE_WRITE) != 0;
    return aeth_buffer_is_plain(buffer) ? AETH_OK : aeth_buffer_record_use(buffer, space, use, mark);
}

static inline void aeth_note_new_walls(aeth_buffer *buffer)
{
    buffer->walls = ++buffer->context->walls;
}

static inline aeth_plane aeth_buffer_plane(const aeth_buffer *buffer)
{
    const aeth_buffer_spec *spec = &buffer->spec;
    return (aeth_plane){spec->policy, spec->total_scalar, spec->components / AETH_POLICY_WORDS(spec->policy),
                        buffer->copies[AETH_HOST].array, spec->isa};
}

static inline bool aeth_buffer_is_exposed(const aeth_buffer *buffer)
{
    return buffer->bound || buffer->graphs > 0;
}

/* Others know where its array is, so it can be neither resized nor traded for another. */
static inline bool aeth_buffer_must_stay(const aeth_buffer *buffer)
{
    return aeth_buffer_is_exposed(buffer) || buffer->owners > 1;
}

static inline aeth_space aeth_buffer_exposed_space(const aeth_buffer *buffer)
{
    return buffer->bound ? buffer->binding.space : AETH_DEVICE;
}

static inline bool aeth_buffer_is_exposed_in(const aeth_buffer *buffer, aeth_space space)
{
    return aeth_buffer_is_exposed(buffer) && aeth_buffer_exposed_space(buffer) == space;
}

#endif
