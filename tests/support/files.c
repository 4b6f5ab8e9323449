#include "tests/support/files.h"

#include <glib/gstdio.h>

TestFile *test_file_new(const void *bytes, gssize size) {
  char *path = NULL;
  g_assert_true(g_close(g_file_open_tmp("geodesic-XXXXXX", &path, NULL), NULL));
  g_assert_true(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

void test_file_free(TestFile *file) {
  g_unlink(file);
  g_free(file);
}
