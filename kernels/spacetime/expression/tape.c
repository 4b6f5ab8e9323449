#define GEO_DOUBLE 1
#include "kernels/spacetime/expression/tape.h"

#include "kernels/spacetime/expression/interpreter.h"

/* A node that is to be computed, and the nodes that it reads. */
typedef struct {
  GeoOperation operation;
  GeoTerm operands[3];
  int readers; /* that have not run yet */
  int slot;    /* plus 1; 0 before it has one */
} Value;

typedef struct {
  GeoTape *tape;
  const GeoGraph *graph;
  GArray *uniform;
  Value *values;
  GArray *free_slots;
  int slots;
} Compiler;

static gboolean is_leaf(const Value *value) {
  return value->operation <= GEO_OP_INPUT;
}

static void count_readers(Compiler *compiler) {
  for (GeoTerm i = compiler->graph->count - 1; i > 0; i--) {
    const GeoNode *node = &compiler->graph->nodes[i];
    Value *value = &compiler->values[i];
    value->operation = compiler->uniform && !node->inputs ? GEO_OP_CONSTANT : node->operation;
    if (value->readers == 0 || is_leaf(value))
      continue;
    value->operands[0] = node->a, value->operands[1] = node->b;
    compiler->values[node->a].readers++, compiler->values[node->b].readers++;
  }
}

/* A sum takes in a product that nothing else reads, which saves the interpreter a quarter of its steps. */
static void fuse_product(Value *values, Value *sum) {
  for (int i = 0; i < 2 && (sum->operation == GEO_OP_ADD || sum->operation == GEO_OP_SUBTRACT); i++) {
    Value *product = &values[sum->operands[i]];
    if (product->operation != GEO_OP_MULTIPLY || product->readers != 1)
      continue;
    const GeoOperation fused = sum->operation == GEO_OP_ADD ? GEO_OP_MULTIPLY_ADD
                               : i == 0                     ? GEO_OP_MULTIPLY_SUBTRACT
                                                            : GEO_OP_SUBTRACT_PRODUCT;
    *sum = (Value){fused, {product->operands[0], product->operands[1], sum->operands[1 - i]}, sum->readers};
    product->readers = 0;
  }
}

static void emit(Compiler *compiler, Value *value, GeoInstruction instruction) {
  GArray *free_slots = compiler->free_slots;
  const int slot = free_slots->len ? g_array_index(free_slots, int, free_slots->len - 1) : compiler->slots++;
  g_array_set_size(free_slots, MAX(free_slots->len, 1) - 1);
  value->slot = slot + 1, instruction.result = (uint16_t)slot;
  g_array_append_val(compiler->tape->instructions, instruction);
}

/* Constants and inputs are loaded when they are first read. */
static void load(Compiler *compiler, GeoTerm term) {
  const GeoNode *node = &compiler->graph->nodes[term];
  Value *value = &compiler->values[term];
  if (!term || value->slot)
    return;
  GArray *constants = compiler->tape->constants;
  if (value->operation == GEO_OP_INPUT) {
    emit(compiler, value, (GeoInstruction){GEO_OP_INPUT, .b = (uint16_t)node->value});
    return;
  }
  emit(compiler, value, (GeoInstruction){GEO_OP_CONSTANT, .b = (uint16_t)constants->len});
  g_array_append_vals(constants, &(double){node->operation == GEO_OP_CONSTANT ? node->value : NAN}, 1);
  if (compiler->uniform)
    g_array_append_val(compiler->uniform, term);
}

static uint16_t read_slot(Compiler *compiler, GeoTerm term) {
  Value *value = &compiler->values[term];
  const int slot = term ? value->slot - 1 : 0;
  if (term && --value->readers == 0)
    g_array_append_val(compiler->free_slots, slot);
  return (uint16_t)slot;
}

static void compute(Compiler *compiler, Value *value) {
  uint16_t slots[3];
  for (int i = 0; i < 3; i++)
    load(compiler, value->operands[i]);
  for (int i = 0; i < 3; i++)
    slots[i] = read_slot(compiler, value->operands[i]);
  emit(compiler, value, (GeoInstruction){value->operation, 0, slots[0], slots[1], slots[2]});
}

gboolean geo_tape_compile(GeoTape *tape, GeoGraph *graph, const GeoTerm *terms, int count, GArray *uniform) {
  *tape =
      (GeoTape){g_array_new(FALSE, FALSE, sizeof(GeoInstruction)), g_array_new(FALSE, FALSE, sizeof(double))};
  g_autofree GeoTerm *outputs = g_new(GeoTerm, count);
  for (int i = 0; i < count; i++)
    outputs[i] = geo_graph_unsigned(graph, terms[i]);
  g_autofree Value *values = g_new0(Value, graph->count);
  g_autoptr(GArray) free_slots = g_array_new(FALSE, FALSE, sizeof(int));
  Compiler compiler = {tape, graph, uniform, values, free_slots};
  for (int i = 0; i < count; i++)
    values[outputs[i]].readers++;
  count_readers(&compiler);

  for (Value *value = values + 1; value < values + graph->count; value++)
    if (value->readers > 0)
      fuse_product(values, value);
  for (Value *value = values + 1; value < values + graph->count; value++)
    if (value->readers > 0 && !is_leaf(value))
      compute(&compiler, value);
  for (int i = 0; i < count; i++) {
    load(&compiler, outputs[i]);
    const GeoInstruction output = {GEO_OP_OUTPUT, 0, read_slot(&compiler, outputs[i]), (uint16_t)i};
    g_array_append_val(tape->instructions, output);
  }
  return !graph->is_full && tape->instructions->len <= GEO_TAPE_MAX_LENGTH &&
         compiler.slots <= GEO_TAPE_MAX_SLOTS && tape->constants->len <= GEO_TAPE_MAX_CONSTANTS;
}

void geo_tape_clear(GeoTape *tape) {
  g_clear_pointer(&tape->instructions, g_array_unref);
  g_clear_pointer(&tape->constants, g_array_unref);
}

void geo_tape_run(const GeoTape *tape, const double *inputs, double *outputs) {
  tape_run((const GeoInstruction *)tape->instructions->data, (int)tape->instructions->len,
           (const double *)tape->constants->data, inputs, outputs);
}

static void append_constant(GString *source, const GeoTape *tape, int number) {
  const double value = g_array_index(tape->constants, double, number);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (isfinite(value))
    g_string_append_printf(source, "(real)%s", g_ascii_formatd(digits, sizeof digits, "%.17e", value));
  else
    g_string_append_printf(source, "__ldg(constants + %d)", number);
}

#define OPERATION_TEXT(name, operands, value) [GEO_OP_##name] = {operands, #value},
static const struct {
  int operands;
  const char *value;
} operations[] = {GEO_OPERATIONS(OPERATION_TEXT)};

char *geo_tape_source(const GeoTape *tape) {
  GString *source = g_string_new(NULL);
  g_string_append_printf(source, "real a, b, c, s0");
  int slots = 1;
  for (guint i = 0; i < tape->instructions->len; i++)
    if (g_array_index(tape->instructions, GeoInstruction, i).result == slots)
      g_string_append_printf(source, ", s%d", slots++);
  for (guint i = 0; i < tape->instructions->len; i++) {
    const GeoInstruction step = g_array_index(tape->instructions, GeoInstruction, i);
    const int operands[3] = {step.a, step.b, step.c};
    g_string_append(source, ";\n");
    if (step.operation == GEO_OP_OUTPUT) {
      g_string_append_printf(source, "outputs[%d] = s%d", step.b, step.a);
      continue;
    }
    for (int j = 0; j < MIN(operations[step.operation].operands, 3); j++)
      g_string_append_printf(source, "%c = s%d, ", 'a' + j, operands[j]);
    g_string_append_printf(source, "s%d = ", step.result);
    if (step.operation == GEO_OP_CONSTANT)
      append_constant(source, tape, step.b);
    else if (step.operation == GEO_OP_INPUT)
      g_string_append_printf(source, "inputs[%d]", step.b);
    else
      g_string_append(source, operations[step.operation].value);
  }
  return g_string_free(g_string_append(source, ";\n"), FALSE);
}
