#pragma once

#define INT_MAX 0x7fffffff
