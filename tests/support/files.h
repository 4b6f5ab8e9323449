/* Temporary files. */
#pragma once

#include <glib.h>

/* Its path. Freeing it deletes the file. */
typedef char TestFile;

/* A size of -1 is that of a string. */
TestFile *test_file_new(const void *bytes, gssize size);
void test_file_free(TestFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestFile, test_file_free)
