#version 110
#define CHECK(x) failed = (x) ? failed : float(__LINE__)
uniform float one;  // 1
varying float lane; // 0 to 63
float failed = 0.0;
#define NEAR(x, y) CHECK(length((x) - (y)) < 1e-5)
int calls = 0;
bool count(bool result) { calls++; return result; }

int first_square_past(int limit, out int root)
{
    for (root = 0;; root++)
        for (int i = 0; i <= root; i++)
            if (i * root > limit)
                return i * root;
    return -1;
}

void main()
{
    int n = int(lane), sum = 0, i, root;
    for (i = 0; i < 100; i++) {
        if (i == n)
            break;
        if (i / 2 * 2 == i)
            continue;
        sum += i;
    }
    CHECK(i == n && sum == (n / 2) * (n / 2));
    CHECK(first_square_past(n, root) > n && root == int(sqrt(lane + 0.5)) + 1);

    i = 0;
    do {
        if (++i < 1000)
            continue;
    } while (i < n);
    CHECK(i == (n < 1 ? 1 : n));

    // Lanes that do not reach this loop would never leave it.
    i = n - 10;
    if (i >= 0)
        while (bool goes = i != 0)
            i--;
    CHECK(i == (n < 10 ? n - 10 : 0));

    int a = 0, b = 1;
    for (i = 0; i < n; i++) {
        int t = a;
        a = b;
        b = t;
    }
    CHECK(a == n - n / 2 * 2 && b == 1 - a);

    bool both = count(n > 5) && count(n > 10), either = count(n > 20) || count(false);
    CHECK(both == (n > 10) && (either ^^ n <= 20) && calls == 2 + int(n > 5) + int(n <= 20));
    gl_FragColor = vec4(failed);
    if (n > 30)
        return;
    gl_FragColor.y = 0.0;
}
