/* bool is a keyword of C++. */
