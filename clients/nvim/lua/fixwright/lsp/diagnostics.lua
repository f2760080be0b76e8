-- Keeps the diagnostics that the server last published. Those of closed files are passed to vim.diagnostic a few files
-- at a time, so that typing is not blocked.
local config = require('fixwright.config')

---What a diagnostic says about its finding. Reading it needs no request to the server.
---@class fixwright.PublishedFinding
---@field id string
---@field label string
---@field title string
---@field uri string
---@field range lsp.Range
---@field url? string

local M = {}

local time_slice_ns = 10e6

---The diagnostics by client id, and then by URI.
---@type table<integer, table<string, lsp.Diagnostic[]>>
local published = vim.defaulttable(function()
  return {}
end)

---For each closed file whose diagnostics are still waiting, the function that shows them.
---@type table<string, fun()>
local waiting = {}

local function show_some()
  local deadline = vim.uv.hrtime() + time_slice_ns
  for key, show in pairs(waiting) do
    if vim.uv.hrtime() > deadline then
      return vim.defer_fn(show_some, 1)
    end
    waiting[key] = nil
    -- An error in one file must not stop the other files from being shown.
    xpcall(show, require('fixwright.ui.log').add)
  end
end

---@param client vim.lsp.Client
---@param params lsp.PublishDiagnosticsParams
---@param context lsp.HandlerContext
function M.receive(client, params, context)
  published[client.id][params.uri] = params.diagnostics
  local function show()
    if not client:is_stopped() then
      local shown = vim.tbl_filter(function(diagnostic)
        return not vim.list_contains(config.options.hide, diagnostic.source)
      end, params.diagnostics)
      vim.lsp.handlers[context.method](nil, vim.tbl_extend('force', params, { diagnostics = shown }), context)
    end
  end
  local key, name = client.id .. params.uri, vim.uri_to_fname(params.uri)
  local is_open = vim.iter(pairs(client.attached_buffers)):any(function(buffer)
    return vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_get_name(buffer) == name
  end)
  if is_open then
    waiting[key] = nil
    return show()
  end
  if not next(waiting) then
    vim.defer_fn(show_some, 1)
  end
  waiting[key] = show
end

---@param client_id integer
function M.forget(client_id)
  published[client_id] = nil
end

---@param diagnostic lsp.Diagnostic
---@return string
local function id_of(diagnostic)
  local data = diagnostic.data --[[@as { id: string }]]
  return data.id
end

---@param uri string
---@param diagnostic lsp.Diagnostic
---@return fixwright.PublishedFinding
local function finding_of(uri, diagnostic)
  return {
    id = id_of(diagnostic),
    label = tostring(diagnostic.code),
    title = diagnostic.message,
    uri = uri,
    range = diagnostic.range,
    url = diagnostic.codeDescription and diagnostic.codeDescription.href,
  }
end

---@param client vim.lsp.Client
---@param id string
---@param uri? string The finding's file, if known, which makes the search faster.
---@return fixwright.PublishedFinding?
function M.find(client, id, uri)
  local files = published[client.id]
  for each, diagnostics in pairs(uri and { [uri] = files[uri] } or files) do
    for _, diagnostic in ipairs(diagnostics) do
      if id_of(diagnostic) == id then
        return finding_of(each, diagnostic)
      end
    end
  end
end

---@param client vim.lsp.Client
---@param first integer
---@param last integer
---@return fixwright.PublishedFinding[] found The findings that overlap these lines of the current buffer.
function M.on_lines(client, first, last)
  local found, name = {}, vim.api.nvim_buf_get_name(0)
  for uri, diagnostics in pairs(published[client.id]) do
    if vim.uri_to_fname(uri) == name then
      for _, diagnostic in ipairs(diagnostics) do
        local start, stop = diagnostic.range.start, diagnostic.range['end']
        local last_line = math.max(start.line, stop.character == 0 and stop.line - 1 or stop.line)
        if start.line < last and last_line >= first - 1 then
          table.insert(found, finding_of(uri, diagnostic))
        end
      end
    end
  end
  return found
end

return M
