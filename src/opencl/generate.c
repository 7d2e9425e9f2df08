/* Writing a pass's programs as OpenCL C. Only the stages' names and the plan's own numbering reach
 * the text; every value goes into the launch's words. */
#include <stdlib.h>

#include "graph/region.h"
#include "opencl/recipe.h"

/* A stage's words: the offset of its table, and then its parameters. */
struct written_stage {
    const struct pxl_node *node;
    int word;
};

struct generator {
    struct pxl_cl_recipe *recipe;
    const struct pxl_cl_request *request;
    struct pxl_text *out;
    struct pxl_text includes;
    struct written_stage *stages;
    int stage_count;
};

static int add_words(struct generator *g, const void *words, size_t count)
{
    return pxl_cl_add_words(&g->recipe->words, words, count);
}

static void include_stage(struct generator *g, const struct pxl_stage *stage)
{
    if (!g->includes.chars || !strstr(g->includes.chars, stage->file))
        pxl_text_printf(&g->includes, "#include \"%s\"\n", stage->file);
}

static bool is_tiled(const struct pxl_cl_recipe *recipe)
{
    return strcmp(recipe->template, "point") != 0;
}

static int buffer_argument(struct pxl_cl_recipe *recipe, int buffer)
{
    int index = 0;
    while (index < recipe->buffer_count && recipe->buffers[index] != buffer)
        index++;
    recipe->buffers[index] = buffer;
    recipe->buffer_count = PXL_MAX(recipe->buffer_count, index + 1);
    return index;
}

static void write_load(struct generator *g, const char *function,
                       const struct pxl_instruction *load, struct pxl_rect area)
{
    struct pxl_cl_recipe *recipe = g->recipe;
    if (!pxl_rect_contains(load->view.clip, area))
        pxl_text_printf(g->out, "    if (is_inside(WORDS + %d, x, y))\n    ",
                        add_words(g, &load->view.clip, 4));
    const int word = add_words(g, (const int[2]){0}, 2);
    recipe->placements[recipe->placement_count++] =
        (struct pxl_cl_placement){word, load->buffer, load->view.dx, load->view.dy};
    const struct pxl_layout layout = g->request->plan->buffers[load->buffer].layout;
    pxl_text_printf(g->out,
                    "    %s(r + %d, b%d, pixel_number(WORDS[%d], WORDS[%d], x, y), %d, %d);\n",
                    function, load->first_output, buffer_argument(recipe, load->buffer), word,
                    word + 1, (int)layout.sample, layout.channels);
}

static void write_inputs(struct generator *g, const struct pxl_instruction *instruction)
{
    pxl_text_printf(g->out, "    {\n        const float in[] = {%s",
                    instruction->input_count ? "" : "0");
    for (int i = 0; i < instruction->input_count; i++)
        pxl_text_printf(g->out, "r[%d],", instruction->inputs[i]);
    pxl_text_printf(g->out, "};\n");
}

static void write_stage(struct generator *g, const struct pxl_instruction *instruction)
{
    const struct pxl_node *node = instruction->node;
    const struct pxl_call *call = &node->call;
    int written = 0;
    while (written < g->stage_count && g->stages[written].node != node)
        written++;
    if (written == g->stage_count) { /* a node's groups share their words */
        include_stage(g, call->stage);
        const int table =
            pxl_cl_add_words(g->request->tables, pxl_node_table(node), call->table_length);
        g->stages[g->stage_count++] = (struct written_stage){node, add_words(g, &table, 1)};
        add_words(g, call->params, call->stage->params_size / 4);
    }
    const int word = g->stages[written].word;
    write_inputs(g, instruction);
    pxl_text_printf(g->out,
                    "        %s_pixel(in, r + %d, (ARGUMENT_SPACE void *)(WORDS + %d), tables + "
                    "WORDS[%d]);\n    }\n",
                    call->stage->name, instruction->first_output, word + 1, word);
}

static void write_core(struct generator *g, const struct pxl_instruction *instruction)
{
    if (is_tiled(g->recipe)) {
        pxl_text_printf(
            g->out, "    PXL_UNROLL for (int i = 0; i < RESULTS; i++) r[%d + i] = results[i];\n",
            instruction->first_output);
        return;
    }
    write_inputs(g, instruction);
    pxl_text_printf(g->out,
                    "        core(r + %d, in, x + launch->x.to_core, y + launch->y.to_core, "
                    "ARGUMENTS);\n    }\n",
                    instruction->first_output);
}

static void write_instruction(struct generator *g, const struct pxl_instruction *instruction)
{
    const int out = instruction->first_output;
    switch (instruction->opcode) {
    case PXL_DO_SET:
        if (instruction->constant == 1)
            pxl_text_printf(g->out, "    r[%d] = 1;\n", out);
        else if (pxl_bits(instruction->constant) != 0)
            pxl_text_printf(g->out, "    r[%d] = NUMBERS[%d];\n", out,
                            add_words(g, &instruction->constant, 1));
        break;
    case PXL_DO_POSITION: {
        const int word = add_words(g, (const int[]){instruction->view.dx, instruction->view.dy}, 2);
        pxl_text_printf(g->out, "    r[%d] = x + WORDS[%d];\n    r[%d] = y + WORDS[%d];\n", out,
                        word, out + 1, word + 1);
        break;
    }
    case PXL_DO_CLIP:
        pxl_text_printf(g->out, "    r[%d] = is_inside(WORDS + %d, x, y) ? r[%d] : 0.0f;\n", out,
                        add_words(g, &instruction->view.clip, 4), instruction->inputs[0]);
        break;
    case PXL_DO_LOAD: /* written ahead of the rest */
        break;
    case PXL_DO_STAGE:
        write_stage(g, instruction);
        break;
    case PXL_DO_CORE:
        write_core(g, instruction);
        break;
    }
}

static void write_loads(struct generator *g, const char *function,
                        const struct pxl_program *program, struct pxl_rect area)
{
    for (int i = 0; i < program->length; i++)
        if (program->code[i].opcode == PXL_DO_LOAD)
            write_load(g, function, &program->code[i], area);
}

/* The rest of a function whose registers hold what was loaded. */
static void write_arithmetic(struct generator *g, const struct pxl_program *program)
{
    for (int i = 0; i < program->length; i++)
        write_instruction(g, &program->code[i]);
    for (int i = 0; i < program->output_count; i++)
        pxl_text_printf(g->out, "    out[%d] = r[%d];\n", i, program->outputs[i]);
    pxl_text_printf(g->out, "}\n");
}

static void open_function(struct generator *g, const char *head)
{
    pxl_text_printf(g->out, "PXL_INLINE void %s, int x, int y, PARAMETERS)\n{\n", head);
}

/* The load program becomes load(). The store program becomes fetch() and compute(). */
static void write_functions(struct generator *g)
{
    const struct pxl_pass *pass = &g->request->plan->passes[g->request->pass];
    if (pass->core) {
        open_function(g, "load(float *out");
        pxl_text_printf(g->out, "    float r[%d] = {0};\n", pass->load.register_count);
        write_loads(g, "read_pixel", &pass->load,
                    pxl_core_region(pass->core, pxl_core_output(pass, g->request->area)));
        write_arithmetic(g, &pass->load);
        if (pxl_core_kind(pass->core)->gathers)
            include_stage(g, pass->core->gather.map.stage);
        if (!is_tiled(g->recipe))
            pxl_text_printf(g->out, "#include \"opencl/kernels/direct.cl\"\n");
    }
    open_function(g, "fetch(float *r");
    write_loads(g, pass->core ? "read_pixel" : "fetch_pixel", &pass->store, g->request->area);
    pxl_text_printf(g->out, "}\n");
    open_function(g, "compute(float *out, float *r, const float *results");
    write_arithmetic(g, &pass->store);
    pxl_text_printf(g->out,
                    "#include \"opencl/kernels/batch.cl\"\n#include \"opencl/kernels/%s.cl\"\n",
                    g->recipe->template);
}

static void define_arguments(struct pxl_cl_recipe *recipe)
{
    /* What every device allows, less the fixed arguments. */
    enum { ROOM = 1024 - 64 };
    pxl_cl_add_words(&recipe->words, &(int){0}, 1); /* an array cannot be empty */
    recipe->by_value =
        sizeof(struct pxl_launch) + recipe->words.length + 8 * (size_t)recipe->buffer_count <= ROOM;
    pxl_text_printf(&recipe->shape, "#define BY_VALUE %d\n#define WORD_COUNT %zu\n",
                    recipe->by_value, recipe->words.length / 4);
    pxl_text_printf(&recipe->shape, "#define BUFFERS(only) ");
    for (int i = 0; i < recipe->buffer_count; i++)
        pxl_text_printf(&recipe->shape, ", __global const uchar *only b%d", i);
    pxl_text_printf(&recipe->shape, "\n#define BUFFER_NAMES ");
    for (int i = 0; i < recipe->buffer_count; i++)
        pxl_text_printf(&recipe->shape, ", b%d", i);
}

char *pxl_cl_write_recipe(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = &request->plan->passes[request->pass];
    const int length = pass->load.length + pass->store.length;
    *recipe = (struct pxl_cl_recipe){0};
    struct pxl_text functions = {0}, text = {0};
    struct generator g = {.recipe = recipe, .request = request, .out = &functions};
    recipe->buffers = PXL_NEW(&recipe->arena, int, length);
    recipe->placements = PXL_NEW(&recipe->arena, struct pxl_cl_placement, length);
    g.stages = PXL_NEW(&recipe->arena, struct written_stage, length);
    if (!recipe->buffers || !recipe->placements || !g.stages)
        return NULL;

    pxl_cl_choose_shape(recipe, request);
    write_functions(&g);
    define_arguments(recipe);
    text.failed = recipe->shape.failed || recipe->words.failed || request->tables->failed ||
                  g.includes.failed || functions.failed;
    if (!text.failed)
        pxl_text_printf(&text, "%s\n#include \"opencl/kernels/pixels.cl\"\n%s%s",
                        recipe->shape.chars, g.includes.chars ? g.includes.chars : "",
                        functions.chars);
    free(g.includes.chars);
    free(functions.chars);
    return text.chars;
}

void pxl_cl_recipe_free(struct pxl_cl_recipe *recipe)
{
    free(recipe->shape.chars);
    free(recipe->words.chars);
    pxl_arena_free(&recipe->arena);
    *recipe = (struct pxl_cl_recipe){0};
}
