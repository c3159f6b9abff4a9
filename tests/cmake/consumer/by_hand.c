/* A hand-written kernel: prints e, and a sum that plain addition would lose. */
#include <aether_math.h>
#include <aether_planes.h>

#include <stdio.h>

int main(void)
{
    const double terms[] = {0x1p60, 3, -0x1p60};
    double value = 0, companion = 0;
    for (int k = 0; k < 3; k++)
        aeth_compensated_sum_f64(&value, &companion, terms[k]);
    printf("%.15g %g %s\n", aeth_exp(1), aeth_compensated_total_f64(value, companion),
           aeth_scalar_name(AETH_F64));
    return 0;
}
