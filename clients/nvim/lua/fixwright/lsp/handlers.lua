-- Handles the server's requests and notifications. docs/internals/editor-protocol.md describes the methods.
local advice = require('fixwright.ui.advice')
local buffers = require('fixwright.lsp.buffers')
local config = require('fixwright.config')
local diagnostics = require('fixwright.lsp.diagnostics')
local findings = require('fixwright.lsp.findings')
local idle = require('fixwright.ui.idle')
local log = require('fixwright.ui.log')
local pane = require('fixwright.ui.pane')
local questions = require('fixwright.ui.questions')

local M = {}

---@class fixwright.Counts
---@field open integer
---@field stale integer
---@field reports integer
---@field sources integer
---@field configured boolean

---The latest counts, by client id.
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

---@param params lsp.ShowMessageParams
local function show_message(params)
  log.add(params.message)
  -- A warning or an error is cut to its first line, because a failing scan repeats its message after every save.
  local message = levels[params.type] and params.message:gsub('%s*\n.*%S.*', ' (:Fixwright log)') or params.message
  idle.notify(message, levels[params.type])
end

on('window/showMessage', show_message)

on('window/showMessageRequest', function(params, client)
  if not next(params.actions or {}) then
    return show_message(params)
  end
  return questions.ask(client, params)
end)

on('$/cancelRequest', function(_, client)
  questions.withdraw(client)
end)

on('textDocument/publishDiagnostics', function(params, client, context)
  diagnostics.receive(client, params, context)
end)

on('workspace/applyEdit', function(params, client)
  return buffers.apply(client, params.edit)
end)

on('fixwright/inspect', function(params, client)
  return buffers.inspect(client, params.uri)
end)

on('fixwright/save', function(params)
  return { saved = buffers.save(params.uri) }
end)

on('fixwright/showDiff', function(params)
  idle.run(function()
    pane.show('preview', params.title, vim.split(params.diff, '\r?\n', { trimempty = true }), 'diff')
  end)
end)

on('fixwright/didChangeFindings', function(counts, client)
  local is_first = not M.counts[client.id]
  M.counts[client.id] = counts
  findings.forget(client.id)
  -- A server with no attached buffer was started by a command, which shows its own message.
  if is_first and advice.is_unscanned(counts) and next(client.attached_buffers) then
    idle.notify('fixwright: ' .. advice.without_report(client))
  end
  require('fixwright.commands.plan').refresh(client)
  vim.cmd.redrawstatus({ bang = true })
end)

on('fixwright/notice', function(notice, client)
  findings.forget(client.id)
  buffers.reload_clean(client)
  local message = notice.message
  if notice.log then
    message = message .. ' (:Fixwright log)'
  end
  if notice.undo then
    idle.run(function()
      pane.close('preview')
    end)
    -- The reminder alone is not worth the "Press ENTER" prompt that a message wider than the screen brings.
    local with_reminder = message .. ' (:Fixwright undo)'
    local room = vim.v.echospace
    if vim.fn.strdisplaywidth(with_reminder) <= room or vim.fn.strdisplaywidth(message) > room then
      message = with_reminder
    end
  end
  idle.notify(message, levels[notice.type])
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
