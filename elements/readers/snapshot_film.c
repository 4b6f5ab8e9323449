#include "elements/readers/snapshot_film.h"

#include "elements/readers/snapshot_file.h"
#include "kernels/api/error.h"

#define MOST_AHEAD 4
#define POLL_MICROSECONDS 20000

/* Of snapshots, with both ends. */
typedef struct {
  int first, last;
} Range;

struct GeoSnapshotFilm {
  char *location;
  guint64 most_bytes;
  double adiabatic_index;
  GThread *reader;
  int cancelled; /* atomic: the work in hand is not wanted */

  GMutex lock;
  GCond changed;
  gboolean is_closing;
  GArray *files;   /* of GeoSnapshotFile; NULL until they are listed, and then never changed */
  GError *failure; /* to list them */
  /* For each file. A failure counts only when a frame needs that file. */
  GeoSnapshot **snapshots;
  GError **failures;
  GArray *wanted; /* the indices to hold, the most urgent first */
  int in_hand;    /* the one that is being read, or -1 */

  double last_time; /* the `latest` of the frame before */
  gboolean has_last_time;
};

static const GeoSnapshotFile *file_at(const GeoSnapshotFilm *film, int index) {
  return &g_array_index(film->files, GeoSnapshotFile, index);
}

static gboolean is_wanted(const GeoSnapshotFilm *film, int index) {
  for (guint i = 0; i < film->wanted->len; i++)
    if (g_array_index(film->wanted, int, i) == index)
      return TRUE;
  return FALSE;
}

static int next_to_read(const GeoSnapshotFilm *film) {
  for (guint i = 0; i < film->wanted->len; i++) {
    const int index = g_array_index(film->wanted, int, i);
    if (!film->snapshots[index] && !film->failures[index])
      return index;
  }
  return -1;
}

static void drop(GeoSnapshotFilm *film, int index) {
  g_clear_pointer(&film->snapshots[index], geo_snapshot_unref);
  g_clear_error(&film->failures[index]);
}

/* Called with the lock, which it lets go of while it reads. */
static void read_in_hand(GeoSnapshotFilm *film) {
  const int index = film->in_hand;
  GError *failure = NULL;
  g_atomic_int_set(&film->cancelled, FALSE);
  g_mutex_unlock(&film->lock);
  GeoSnapshot *snapshot =
      geo_snapshot_file_read(file_at(film, index), film->adiabatic_index, &film->cancelled, &failure);
  g_mutex_lock(&film->lock);
  film->snapshots[index] = snapshot, film->failures[index] = failure;
  if (g_error_matches(failure, GEO_ERROR, GEO_ERROR_INTERRUPTED) || !is_wanted(film, index))
    drop(film, index);
}

static gpointer read_ahead(gpointer data) {
  GeoSnapshotFilm *film = data;
  GError *failure = NULL;
  GArray *files = geo_snapshot_files_list(film->location, &film->cancelled, &failure);
  g_mutex_lock(&film->lock);
  film->files = files, film->failure = failure;
  if (files)
    film->snapshots = g_new0(GeoSnapshot *, files->len), film->failures = g_new0(GError *, files->len);
  while (!film->is_closing) {
    g_cond_broadcast(&film->changed);
    film->in_hand = next_to_read(film);
    if (film->in_hand >= 0)
      read_in_hand(film);
    else
      g_cond_wait(&film->changed, &film->lock);
  }
  g_mutex_unlock(&film->lock);
  return NULL;
}

GeoSnapshotFilm *geo_snapshot_film_new(const char *location, guint64 most_bytes, double adiabatic_index) {
  GeoSnapshotFilm *film = g_new(GeoSnapshotFilm, 1);
  *film = (GeoSnapshotFilm){g_strdup(location), most_bytes, adiabatic_index,
                            .wanted = g_array_new(FALSE, FALSE, sizeof(int)), .in_hand = -1};
  g_mutex_init(&film->lock);
  g_cond_init(&film->changed);
  g_autoptr(GError) failure = NULL;
  film->reader = g_thread_try_new("snapshots", read_ahead, film, &failure);
  if (!film->reader)
    GEO_SET_ERROR(&film->failure, GEO_ERROR_MEMORY, "%s", failure->message);
  return film;
}

void geo_snapshot_film_free(GeoSnapshotFilm *film) {
  g_mutex_lock(&film->lock);
  film->is_closing = TRUE;
  g_atomic_int_set(&film->cancelled, TRUE);
  g_cond_broadcast(&film->changed);
  g_mutex_unlock(&film->lock);
  g_clear_pointer(&film->reader, g_thread_join);
  for (guint i = 0; film->files && i < film->files->len; i++)
    drop(film, (int)i);
  g_clear_pointer(&film->files, g_array_unref);
  g_array_unref(film->wanted);
  g_clear_error(&film->failure);
  g_mutex_clear(&film->lock);
  g_cond_clear(&film->changed);
  g_free((gpointer)film->snapshots), g_free((gpointer)film->failures), g_free(film->location), g_free(film);
}

static double scene_time(const GeoSnapshotFilm *film, int index) {
  return file_at(film, index)->time - file_at(film, 0)->time;
}

double geo_snapshot_film_length(const GeoSnapshotFilm *film) {
  return scene_time(film, (int)film->files->len - 1);
}

/* From the last at or before `earliest` to the first at or after `latest`, as far as the film goes. */
static Range range_of(const GeoSnapshotFilm *film, double earliest, double latest) {
  const int end = (int)film->files->len - 1;
  Range range = {0, 0};
  while (range.first < end && scene_time(film, range.first + 1) <= earliest)
    range.first++;
  for (range.last = range.first; range.last < end && scene_time(film, range.last) < latest;)
    range.last++;
  return range;
}

static gboolean check_room(const GeoSnapshotFilm *film, Range range, guint64 bytes, GError **error) {
  const int count = range.last - range.first + 1;
  const char *remedy = count > 2 ? ", lower simulation-outer, or leave some snapshots out" : "";
  if (count > GEO_MAX_SNAPSHOTS)
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "the frame needs %d snapshots at once, and the limit is %d. Lower simulation-outer, or leave "
        "some out",
        count, GEO_MAX_SNAPSHOTS);
  if (bytes <= film->most_bytes)
    return TRUE;
  g_autofree char *name = g_filename_display_name(file_at(film, range.first)->path),
                  *needed = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS),
                  *most = g_format_size_full(film->most_bytes, G_FORMAT_SIZE_IEC_UNITS);
  return GEO_FAIL(
      error, GEO_ERROR_MEMORY,
      "%s is too large for memory: the frame needs %d such snapshot%s, of %s in all, and the limit is %s. "
      "Raise simulation-memory%s",
      name, count, count > 1 ? "s" : "", needed, most, remedy);
}

/* Those of a next frame that is as far on from this one as this is from the last, and one more. */
static void want_ahead(GeoSnapshotFilm *film, double earliest, double latest, guint64 bytes) {
  const double step = film->has_last_time ? latest - film->last_time : 0;
  film->last_time = latest, film->has_last_time = TRUE;
  const Range next = range_of(film, earliest + step, latest + step);
  const guint most = film->wanted->len + MOST_AHEAD;
  for (int i = 0; i <= next.last - next.first + 1 && film->wanted->len < most; i++) {
    const int index = step < 0 ? next.last - i : next.first + i;
    if (index < 0 || index >= (int)film->files->len || is_wanted(film, index))
      continue;
    if ((bytes += file_at(film, index)->bytes) > film->most_bytes)
      return;
    g_array_append_val(film->wanted, index);
  }
}

static gboolean want(GeoSnapshotFilm *film, double earliest, double latest, GError **error) {
  const Range range = range_of(film, earliest, latest);
  guint64 bytes = 0;
  for (int index = range.first; index <= range.last; index++)
    bytes += file_at(film, index)->bytes;
  if (!check_room(film, range, bytes, error))
    return FALSE;
  g_autoptr(GArray) before = film->wanted;
  film->wanted = g_array_new(FALSE, FALSE, sizeof(int));
  for (int index = range.first; index <= range.last; index++)
    g_array_append_val(film->wanted, index);
  want_ahead(film, earliest, latest, bytes);
  for (guint i = 0; i < before->len; i++)
    if (!is_wanted(film, g_array_index(before, int, i)))
      drop(film, g_array_index(before, int, i));
  if (film->in_hand >= 0 && !is_wanted(film, film->in_hand))
    g_atomic_int_set(&film->cancelled, TRUE);
  if (next_to_read(film) >= 0)
    g_cond_broadcast(&film->changed);
  return TRUE;
}

/* Waits a little, unless there is this `failure` to report. */
static gboolean wait_more(GeoSnapshotFilm *film, const GError *failure, const int *interrupted,
                          GError **error) {
  if (failure) {
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
  }
  if (g_atomic_int_get(interrupted))
    return GEO_FAIL(error, GEO_ERROR_INTERRUPTED, "reading was interrupted");
  g_cond_wait_until(&film->changed, &film->lock, g_get_monotonic_time() + POLL_MICROSECONDS);
  return TRUE;
}

gboolean geo_snapshot_film_get(GeoSnapshotFilm *film, double earliest, double latest, const int *interrupted,
                               GeoSimulation *simulation, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&film->lock);
  while (!film->files)
    if (!wait_more(film, film->failure, interrupted, error))
      return FALSE;
  if (!want(film, earliest, latest, error))
    return FALSE;
  const Range range = range_of(film, earliest, latest);
  for (int index = range.first; index <= range.last; index++)
    while (!film->snapshots[index])
      if (!wait_more(film, film->failures[index], interrupted, error))
        return FALSE;
  *simulation =
      (GeoSimulation){film->snapshots + range.first, range.last - range.first + 1, file_at(film, 0)->time};
  return TRUE;
}
