/* Sine and friends, with the same bits on every machine, which libm does not promise.
 *
 * Each works in doubles and rounds once, to float. Each takes any input, and treats zeros, infinities, NaNs and
 * arguments outside its domain as C's function of the same name does. Call them in the exact float mode. */
#ifndef GF_BASE_TRIG_H
#define GF_BASE_TRIG_H

#define GF_PI 3.14159274f
#define GF_HALF_DEGREE (3.14159265358979323846 / 360) /* in radians */

float gf_sin(float radians);
float gf_cos(float radians);
float gf_tan(float radians);
float gf_asin(float x);
float gf_exp(float x);
float gf_log(float x);
float gf_pow(float base, float exponent);

/* Before the rounding: within a few units in the last place of a double. An angle past 2^20 is first made a float. */
double gf_sin_double(double radians);
double gf_cos_double(double radians);
double gf_acos_double(double x);

#endif
