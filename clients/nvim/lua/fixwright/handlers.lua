-- What the server asks of, and tells, the editor. docs/editors.md describes the methods.
local advice = require('fixwright.advice')
local buffers = require('fixwright.buffers')
local config = require('fixwright.config')
local log = require('fixwright.log')
local pane = require('fixwright.pane')

local M = {}

---@class fixwright.Counts
---@field open integer
---@field stale integer
---@field reports integer
---@field sources? integer

---By client id.
---@type table<integer, fixwright.Counts>
M.counts = {}

---@type table<string, lsp.Handler>
M.by_method = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@param method string
---@param handle fun(params: table, client: vim.lsp.Client, context: lsp.HandlerContext): any
local function on(method, handle)
  M.by_method[method] = function(_, params, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    return client and handle(params, client, context) or vim.NIL
  end
end

on('fixwright/inspect', function(params, client)
  return buffers.inspect(client, params.uri)
end)

on('fixwright/save', function(params)
  return { saved = buffers.save(params.uri) }
end)

on('fixwright/showDiff', function(params)
  pane.show('preview', params.title, vim.split(params.diff, '\r?\n', { trimempty = true }), 'diff')
end)

on('fixwright/didChangeFindings', function(counts, client)
  local is_first = not M.counts[client.id]
  M.counts[client.id] = counts
  -- A command that starts the server speaks for itself.
  if is_first and advice.is_unscanned(counts) and next(client.attached_buffers) then
    vim.notify('fixwright: ' .. advice.without_report(client))
  end
  require('fixwright.plan').refresh(client)
  vim.cmd.redrawstatus({ bang = true })
end)

on('fixwright/notice', function(notice, client)
  buffers.reload_clean(client)
  local message = notice.message
  if notice.log then
    message = message .. ' (:Fixwright log)'
  end
  if notice.undo then
    pane.close('preview')
    message = message .. ' (:Fixwright undo)'
  end
  -- Clears the progress line, which would otherwise bring a "Press ENTER" prompt.
  vim.cmd.redraw()
  vim.notify(message, levels[notice.type] or vim.log.levels.INFO)
end)

on('window/logMessage', function(params)
  log.add(params.message)
end)

on('$/progress', function(params, _, context)
  vim.lsp.handlers['$/progress'](nil, params, context)
  if config.options.progress and vim.fn.mode() == 'n' then
    local step = params.value
    local text = step.kind == 'end' and '' or ('fixwright: %s %s'):format(step.title or '', step.message or '')
    vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, vim.v.echospace) } }, false, {})
  end
end)

return M
