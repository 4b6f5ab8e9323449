#include "kernels/render/lens.h"

#include "kernels/api/look.h"

/* A 4K frame is one band. */
#define MAX_BAND_CELLS (1 << 17)
/* A smaller frame has more stars in a cell. */
#define MANY_CELLS 40000
#define FEW_STARS 32
#define MANY_STARS 96
/* Nodes record crossings out to this many times the disk's radius. */
#define NODE_REACH 1000
/* A disk whose radius is this many times the width of its soft rim has an edge there. */
#define SHARP_RIM 5

static void launch(GeoBackend *backend, GeoStage stage, const GeoFrame *frame, double share) {
  backend->share = share;
  backend->launch(backend, &(GeoLaunch){geo_kernel_find(stage, frame), frame, 1});
  backend->done += share;
}

/* The cells' own, and one more all round. */
static GeoChunk nodes_of(const GeoLens *lens) {
  GeoChunk chunk = {
      .passes = 1,
      .columns = 2 * lens->across + 3,
      .rows = 2 * lens->rows + 3,
      .spacing = GEO_NODE_SPACING,
      .origin = {-GEO_NODE_SPACING, (float)(lens->first_row * GEO_CELL_SIDE - GEO_NODE_SPACING)}};
  chunk.items = chunk.listed = GEO_GROUP_ITEMS * geo_cells_in(chunk.columns) * geo_cells_in(chunk.rows);
  return chunk;
}

static void trace_nodes(GeoBackend *backend, const GeoChunks *chunks, GeoFrame frame, double share) {
  if (geo_has_thin_disk(&frame)) {
    frame.optics.outer_u /= NODE_REACH, frame.optics_f64.outer_u /= NODE_REACH;
    frame.disk.outer *= NODE_REACH, frame.disk.opaque_to = 0;
  }
  backend->share = share;
  if (geo_kernel_find(GEO_STAGE_NODES, &frame))
    backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_NODES, &frame), &frame, 1});
  else
    geo_chunks_integrate(chunks, backend, &frame);
  backend->done += share;
}

static gboolean has_sharp_edges(const GeoFrame *frame) {
  const GeoDisk *disk = &frame->disk;
  const gboolean sharp_disk = disk->surface != GEO_DISK_GAS || disk->spot_brightness > 0 ||
                              disk->outer * disk->outer_sharpness > SHARP_RIM;
  return (geo_has_thin_disk(frame) && sharp_disk) || frame->sky.has_edges || frame->far_sky.has_edges;
}

void geo_lens_run(GeoLensMemory *memory, GeoBackend *backend, const GeoChunks *chunks, GeoFrame *frame) {
  const GeoSampling *sampling = &frame->sampling;
  const int across = geo_cells_in(frame->width), down = geo_cells_in(frame->height);
  const int most = MAX(MIN(backend->chunk_rays(backend) / 4, MAX_BAND_CELLS) / across, 1);
  const int bands = (down + most - 1) / most, grids = sampling->blurred ? 2 : 1;
  GeoLens lens = {.across = across,
                  .may_refine = has_sharp_edges(frame),
                  .rows = (down + bands - 1) / bands,
                  .passes = sampling->blurred ? 1 << (2 * sampling->min_level - 2) : 1};
  const gsize floats = (gsize)4 * nodes_of(&lens).items * geo_record_fields(frame);
  lens.traced = geo_device_buffer_reserve(backend, &memory->traced,
                                          (gsize)across * down * sizeof *lens.traced, "the lens");
  lens.cells = geo_device_buffer_reserve(backend, &memory->cells,
                                         (gsize)across * lens.rows * sizeof *lens.cells, "the lens");
  lens.star_capacity = frame->sky.lods + frame->far_sky.lods == 0 ? 0
                       : across * down > MANY_CELLS               ? FEW_STARS
                                                                  : MANY_STARS;
  lens.stars = geo_device_buffer_reserve(
      backend, &memory->stars, ((gsize)across * lens.rows * lens.star_capacity + 1) * sizeof *lens.stars,
      "the lens");
  float *records =
      geo_device_buffer_reserve(backend, &memory->nodes, grids * floats * sizeof *records, "the lens");
  if (!lens.traced || !lens.cells || !lens.stars || !records)
    return;
  frame->lens = lens;

  GeoFrame band = *frame;
  const double share = backend->share / (bands * lens.passes);
  for (; band.lens.first_row < down && geo_backend_report_progress(backend, 0);
       band.lens.first_row += lens.rows) {
    band.lens.rows = MIN(lens.rows, down - band.lens.first_row);
    band.chunk = nodes_of(&band.lens);
    /* With an open shutter, one more instant gives the trails their start. */
    for (int grid = 0; grid < lens.passes + grids - 1; grid++) {
      band.lens.pass = grid - (grids - 1);
      band.lens.earlier_records = band.chunk.records;
      band.chunk.records = records + grid % 2 * floats;
      band.chunk.instant = sampling->blurred ? sampling->first_instant[sampling->min_level] + grid : 0;
      trace_nodes(backend, chunks, band, band.lens.pass < 0 ? 0 : share / 4);
      if (band.lens.pass < 0)
        continue;
      launch(backend, GEO_STAGE_FIT, &band, share / 4);
      if (band.lens.pass + 1 == lens.passes && band.lens.first_row + lens.rows >= down)
        geo_backend_branch(backend, GEO_BRANCH_FORK);
      if (lens.star_capacity > 0)
        launch(backend, GEO_STAGE_LIST_STARS, &band, 0);
      launch(backend, GEO_STAGE_INTERPOLATE, &band, share / 2);
    }
  }
}

void geo_lens_clear(GeoLensMemory *memory, GeoBackend *backend) {
  geo_device_buffer_clear(backend, &memory->traced);
  geo_device_buffer_clear(backend, &memory->cells);
  geo_device_buffer_clear(backend, &memory->stars);
  geo_device_buffer_clear(backend, &memory->nodes);
}
