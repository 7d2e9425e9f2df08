#include "base/sha256.h"

#include <math.h>
#include <stdio.h>

#include "base/bytes.h"

static uint32_t fraction_bits(double root)
{
    return (uint32_t)ldexp(root - floor(root), 32);
}

/* The standard's numbers are the roots of the first primes. */
void pxl_sha256_start(struct pxl_sha256 *hash)
{
    hash->size = 0;
    for (int number = 2, found = 0; found < COUNT(hash->constants); number++) {
        int divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        if (found < COUNT(hash->state))
            hash->state[found] = fraction_bits(sqrt(number));
        hash->constants[found++] = fraction_bits(cbrt(number));
    }
}

static uint32_t turn(uint32_t word, int bits)
{
    return word >> bits | word << (32 - bits);
}

static void take_block(struct pxl_sha256 *hash)
{
    uint32_t w[64], v[8];
    for (size_t i = 0; i < 16; i++)
        w[i] = pxl_get_be32(hash->block + 4 * i);
    for (int i = 16; i < 64; i++)
        w[i] = w[i - 16] + (turn(w[i - 15], 7) ^ turn(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
               (turn(w[i - 2], 17) ^ turn(w[i - 2], 19) ^ w[i - 2] >> 10);
    memcpy(v, hash->state, sizeof v);
#pragma GCC unroll 8
    for (int i = 0; i < 64; i++) {
        const uint32_t a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6];
        const uint32_t first = v[7] + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) +
                               ((e & f) ^ (~e & g)) + hash->constants[i] + w[i];
        const uint32_t second =
            (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        v[0] = first + second, v[1] = a, v[2] = b, v[3] = c;
        v[4] = d + first, v[5] = e, v[6] = f, v[7] = g;
    }
    for (int i = 0; i < 8; i++)
        hash->state[i] += v[i];
}

void pxl_sha256_add(struct pxl_sha256 *hash, const void *bytes, size_t size)
{
    for (size_t done = 0, run; done < size; done += run) {
        const size_t held = hash->size % sizeof hash->block;
        run = PXL_MIN(size - done, sizeof hash->block - held);
        memcpy(hash->block + held, (const uint8_t *)bytes + done, run);
        hash->size += run;
        if (held + run == sizeof hash->block)
            take_block(hash);
    }
}

void pxl_sha256_finish(struct pxl_sha256 *hash, char digits[PXL_SHA256_DIGITS + 1])
{
    uint8_t bits[8];
    pxl_put_number(bits, sizeof bits, true, 8 * hash->size);
    pxl_sha256_add(hash, "\x80", 1);
    while ((hash->size + sizeof bits) % sizeof hash->block)
        pxl_sha256_add(hash, "", 1);
    pxl_sha256_add(hash, bits, sizeof bits);
    for (size_t i = 0; i < 8; i++)
        snprintf(digits + 8 * i, 9, "%08x", hash->state[i]);
}
