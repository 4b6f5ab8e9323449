/* static_assert is a keyword of C++. */
