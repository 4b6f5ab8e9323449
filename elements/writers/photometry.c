#include "elements/writers/photometry.h"

const int geo_stokes_planes[GEO_STOKES_PARAMETERS] = {GEO_PLANE_INTENSITY, GEO_PLANE_STOKES_Q,
                                                      GEO_PLANE_STOKES_U, GEO_PLANE_STOKES_V};

static const GeoSums *merge_lanes(GeoSums lanes[GEO_SUM_LANES]) {
  for (int half = GEO_SUM_LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; lane++)
      geo_sums_merge(&lanes[lane], &lanes[lane + half]);
  return lanes;
}

GeoSums geo_map_sums(const GeoMapFrame *frame) {
  const void *planes[GEO_RAY_PLANES];
  for (int plane = 0; plane < GEO_RAY_PLANES; plane++)
    planes[plane] = geo_map_frame_plane(frame, plane);
  const GeoSummedMap map = geo_summed_map(planes, frame->width, frame->height, (int)frame->sample_bytes,
                                          geo_map_frame_polar_width(frame));
  GeoSums rows[GEO_SUM_LANES] = {0}, lanes[GEO_SUM_LANES];
  for (int row = 0; row < frame->height; row++) {
    for (int lane = 0; lane < GEO_SUM_LANES; lane++)
      lanes[lane] = geo_sums_of_lane(&map, row, lane);
    geo_sums_merge(&rows[row % GEO_SUM_LANES], merge_lanes(lanes));
  }
  return *merge_lanes(rows);
}

GeoPhotometry geo_map_photometry(const GeoMapFrame *frame, const GeoSums *sums) {
  const gboolean has_intensity = geo_map_frame_has(frame, GEO_PLANE_INTENSITY);
  GeoPhotometry result = {
      .edge = !has_intensity   ? NAN
              : sums->peak > 0 ? sums->border / sums->peak
                               : 0,
      .unresolved = has_intensity || geo_map_frame_has(frame, GEO_PLANE_HIT) ? (gint64)sums->unresolved : -1};
  for (int i = 0; i < GEO_STOKES_PARAMETERS; i++)
    result.stokes[i] =
        has_intensity && geo_map_frame_has(frame, geo_stokes_planes[i]) ? sums->stokes[i] : NAN;
  double pixel[2];
  const gboolean is_in_pixels = geo_map_frame_pixel_size(frame, pixel);
  for (int axis = 0; axis < 2; axis++)
    result.centroid[axis] = sums->moments[axis] / result.stokes[0] * (is_in_pixels ? pixel[axis] : 1);
  return result;
}
