#pragma once

typedef decltype((char *)0 - (char *)0) ptrdiff_t;

#define NULL nullptr
#define offsetof(type, member) __INTADDR__(&((type *)0)->member)
