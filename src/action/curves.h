/* The curves of the eases and of the amplitude wrappers. `shape` is the rate or the period, for those that have one. */
#ifndef GF_ACTION_CURVES_H
#define GF_ACTION_CURVES_H

typedef float gf_curve(float t, float shape);

gf_curve gf_ease_in, gf_ease_out, gf_ease_in_out;
gf_curve gf_ease_sine_in, gf_ease_sine_out, gf_ease_sine_in_out;
gf_curve gf_ease_exponential_in, gf_ease_exponential_out, gf_ease_exponential_in_out;
gf_curve gf_ease_back_in, gf_ease_back_out, gf_ease_back_in_out;
gf_curve gf_ease_bounce_in, gf_ease_bounce_out, gf_ease_bounce_in_out;
gf_curve gf_ease_elastic_in, gf_ease_elastic_out, gf_ease_elastic_in_out;

gf_curve gf_amplitude_rising, gf_amplitude_falling, gf_amplitude_rising_and_falling;

#endif
