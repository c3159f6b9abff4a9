/* Calls a math function over an array many times, so that no Python is timed. */
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512F__)
typedef double vector __attribute__((vector_size(64)));
#elif defined(__AVX__)
typedef double vector __attribute__((vector_size(32)));
#else
typedef double vector __attribute__((vector_size(16)));
#endif

void repeat_arrays(int64_t runs, size_t count, void (*function)(size_t, const void *, void *), const void *in,
                   void *out)
{
    while (runs-- > 0)
        function(count, in, out);
}

/* For the peers. Registers of floats are passed like those of doubles, and a function of one argument
 * ignores the register that holds a second. */
void repeat_vectors(int64_t runs, size_t bytes, vector (*function)(vector, vector), const vector *in,
                    vector *out)
{
    const size_t count = bytes / sizeof(vector);
    while (runs-- > 0)
        for (size_t i = 0; i < count; i++)
            out[i] = function(in[i], in[count + i]);
}
